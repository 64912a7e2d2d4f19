function [N, centre, scale] = port_normalize(X, varargin)
%PORT_NORMALIZE Centre and scale each column: 'zscore', 'range', 'center', 'scale' or 'norm'.

if isa(X, 'port_frame')
    N = X;
    for place = 1:size(X, 2)
        N{:, place} = port_normalize(X{:, place}, 1, varargin{:});
    end
    return
end
X = port_floats(X);
along = port_first_axis(X);
if ~isempty(varargin) && isnumeric(varargin{1})
    [along, varargin] = deal(varargin{1}, varargin(2:end));
end
if isempty(varargin)
    varargin = {'zscore'};
end
[centre, scale, low] = deal(0, 1, 0);
while ~isempty(varargin)
    method = lower(varargin{1});
    given = varargin(2:min(end, 2));
    given(strcmpi(given, 'scale') | strcmpi(given, 'center')) = [];
    varargin(1:1 + numel(given)) = [];
    form = strjoin([{method}, given(cellfun('ischar', given))]);
    numbers = given(~cellfun('ischar', given));
    switch form
        case {'zscore', 'zscore std'}
            [centre, scale] = deal(port_nanmean(X, along), port_nanstd(X, 0, along));
        case {'center', 'center mean'}
            centre = [numbers, {port_nanmean(X, along)}]{1};
        case 'center median'
            centre = port_nanmedian(X, along);
        case {'scale', 'scale std'}
            scale = [numbers, {port_nanstd(X, 0, along)}]{1};
        case 'range'
            ends = [numbers, {[0, 1]}]{1};
            [centre, low] = deal(min(X, [], along), ends(1));
            scale = (max(X, [], along) - centre) / diff(ends);
            scale(scale == 0) = 1;
        case 'norm'
            p = [numbers, {2}]{1};
            scale = merge(isinf(p), max(abs(X), [], along), port_nansum(abs(X) .^ p, along) .^ (1 / p));
        otherwise
            port_require(false, ['normalize with ''', form, '''']);
    end
end
N = (X - centre) ./ scale + low;
centre = centre - low * scale;
end
