function draw(L1, L2, L3, count1, count2, count3)
%DRAW Compare the convergence of three runs, each over the steps 1..count-1.

if open_figure(4)
    plot(1:count1 - 1, L1(1:count1 - 1), '--r*');
    plot(1:count2 - 1, L2(1:count2 - 1), '--bo');
    plot(1:count3 - 1, L3(1:count3 - 1), '--g+');
    legend('kmeans', 'random1', 'random2', 'Location', 'southeast');
    xlabel('step');
    ylabel('log-likelihood');
end
end
