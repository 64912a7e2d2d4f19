function port_rebinned(names)
%PORT_REBINNED Note that properties of these NAMES are set. Earlier histograms may then be outdated.

if any(~cellfun('isempty', regexpi(names(cellfun('ischar', names)), '^(Bin|NumB|Norm|Data$)', 'once')))
    port_store('binning', port_store('binning') + 1);
end
end
