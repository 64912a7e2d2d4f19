function [W, M, V] = Init_Random2()
%INIT_RANDOM2 The fixed start that the demo uses.
%   W is 1-by-3, M is 2-by-3 with one mean in each column, and V is 2-by-2-by-3.

W = [1, 4, 1] / 6;
M = [3, 5,  7;
     5, 8, 10];
V = cat(3, [8, 2; 2, 3], [2, 0; 0, 10], [5, -2; -2, 8]);
end
