function [W, M, V] = Init_Random()
%INIT_RANDOM A poor fixed start for the demo's data.
%   The constants are this project's own: the original's are not known.

W = [0.5, 0.25, 0.25];
M = [0, 2, 4;
     0, 9, 3];
V = cat(3, [4, 0; 0, 4], [12, 3; 3, 6], [3, -1; -1, 9]);
end
