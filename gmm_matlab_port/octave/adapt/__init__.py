"""A user's .m files, adapted so that Octave does what MATLAB would."""
