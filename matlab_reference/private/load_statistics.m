function load_statistics()
%LOAD_STATISTICS Under Octave, make mvnrnd and kmeans available.

if exist('OCTAVE_VERSION', 'builtin') && ~(exist('mvnrnd', 'file') && exist('kmeans', 'file'))
    pkg('load', 'statistics');
end
end
