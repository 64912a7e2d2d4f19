function plot_groups(X, labels)
%PLOT_GROUPS Plot the first two columns, with one marker for each label.

markers = '*+.xo';
colours = 'rgbcmk';  % One more than the markers, so that 30 groups all differ.
if size(X, 2) == 1
    X(:, 2) = labels;
end
for j = 1:max(labels)
    style = [colours(mod(j - 1, 6) + 1), markers(mod(j - 1, 5) + 1)];
    plot(X(labels == j, 1), X(labels == j, 2), style);
end
xlabel('x1');
ylabel('x2');
end
