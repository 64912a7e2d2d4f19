function results = crossval(criterion, varargin)
%CROSSVAL Call a function on each training and test set: crossval(f, X, ...), or with 'mse' or 'mcr'.

port_require(ischar(criterion) || is_function_handle(criterion), 'crossval of a model');
count = find([cellfun(@(value) ischar(value) && isrow(value), varargin), true], 1) - 1;
data = varargin(1:count);
is_row = cellfun(@isrow, data);
data(is_row) = cellfun(@transpose, data(is_row), 'UniformOutput', false);
options = port_options('crossval', varargin(count + 1:end), 'Predfun', [], 'Partition', [], ...
    'KFold', 10, 'Holdout', [], 'Leaveout', [], 'MCReps', 1, 'Stratify', rows(data{1}), 'Options', []);
if isobject(options.Partition)
    partition = options.Partition;
elseif ~isempty(options.Holdout)
    partition = cvpartition(options.Stratify, 'HoldOut', options.Holdout);
elseif ~isempty(options.Leaveout)
    partition = cvpartition(options.Stratify, 'LeaveOut');
else
    partition = cvpartition(options.Stratify, 'KFold', options.KFold);
end
assert(all(cellfun(@rows, data) == partition.NumObservations), ...
    'crossval: the data and the partition must have the same number of rows.');

results = {};
for repetition = 1:options.MCReps
    if repetition > 1
        partition = partition.repartition();
    end
    for number = 1:partition.NumTestSets
        trained = rows_of(data, partition.training(number));
        tested = rows_of(data, partition.test(number));
        if ischar(criterion)
            predicted = options.Predfun(trained{:}, tested{1:end - 1});
            results{end + 1} = losses(lower(criterion), predicted, tested{end});
        else
            results{end + 1} = reshape(criterion(trained{:}, tested{:}), 1, []);
        end
    end
end
results = vertcat(results{:});
if ischar(criterion)
    results = mean(results);
end
end

function parts = rows_of(data, chosen)
parts = cellfun(@(values) values(chosen, :), data, 'UniformOutput', false);
end

function loss = losses(criterion, predicted, actual)
port_require(any(strcmp(criterion, {'mse', 'mcr'})), ['crossval with ''', criterion, '''']);
if strcmp(criterion, 'mse')
    loss = (predicted(:) - actual) .^ 2;
elseif ischar(actual) || iscell(actual)
    loss = ~strcmp(cellstr(predicted)(:), cellstr(actual));
else
    loss = predicted(:) ~= actual;
end
end
