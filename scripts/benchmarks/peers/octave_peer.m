% Usage: octave octave_peer.m FOLDER n d k iterations. Prints the seconds, and writes the fitted means.
warning('off', 'all');
pkg load statistics
given = argv();
[n, d, k, iterations] = num2cell(str2double(given(2:5))){:};
read = @(name, count) fread(fopen(fullfile(given{1}, name)), [d, count], 'double')';
X = read('rows.bin', n);
start = struct('mu', read('start.bin', k), 'Sigma', repmat(eye(d), 1, 1, k), ...
    'ComponentProportion', ones(1, k) / k);

tic;
fit = fitgmdist(X, k, 'Start', start, ...
    'Options', struct('MaxIter', iterations, 'TolFun', 0, 'Display', 'off'));
disp(toc);
file = fopen(fullfile(given{1}, 'fitted.bin'), 'w');
fwrite(file, fit.mu', 'double');
fclose(file);
