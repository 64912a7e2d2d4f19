% Checks the rules that gmm_matlab_port infers and could not compare with real MATLAB output.
% Run it in MATLAB with the Statistics and Machine Learning Toolbox. It needs no other file.
% It also runs under Octave, whose random stream differs, so that most rules fail there.

if exist('OCTAVE_VERSION', 'builtin')
    pkg('load', 'statistics');
end
X = reshape(DATA, [], 3);
W = [X, X(end:-1:1, :), X .^ 2];
rules = {
RULES
};

warnings = warning('off', 'all');
passed = 0;
for rule = 1:size(rules, 1)
    [name, code, expected] = rules{rule, :};
    try
        rng('default');  % It ends any legacy generator.
        rng(SEED);
        eval(code);
        v = double(v(:))';
        agrees = numel(v) == numel(expected) && all((isnan(v) & isnan(expected)) ...
            | abs(v - expected) <= 1e-9 * max(1, abs(expected)));
        detail = ['got ', mat2str(v(1:min(end, 6)), 8), ...
            ', expected ', mat2str(expected(1:min(end, 6)), 8)];
    catch failure
        agrees = false;
        detail = failure.message;
    end
    passed = passed + agrees;
    if agrees
        fprintf('PASS  %s\n', name);
    else
        fprintf('FAIL  %s: %s\n', name, detail);
    end
end
warning(warnings);
fprintf('%d of %d rules hold.\n', passed, size(rules, 1));
