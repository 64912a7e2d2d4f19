// Usage: armadillo FOLDER n d k iterations. Prints the seconds, and writes the fitted means.
#include <armadillo>
#include <iostream>
#include <string>

int main(int, char** argv) {
    const std::string folder = argv[1];
    const arma::uword n = std::stoul(argv[2]), d = std::stoul(argv[3]), k = std::stoul(argv[4]);
    arma::mat rows, means;
    rows.load(folder + "/rows.bin", arma::raw_binary);
    means.load(folder + "/start.bin", arma::raw_binary);
    rows.reshape(d, n);
    means.reshape(d, k);
    arma::cube covariances(d, d, k);
    covariances.each_slice() = arma::eye(d, d);

    arma::gmm_full model;
    model.set_params(means, covariances, arma::rowvec(k, arma::fill::value(1.0 / k)));
    arma::wall_clock clock;
    clock.tic();
    model.learn(rows, k, arma::eucl_dist, arma::keep_existing, 0, std::stoul(argv[5]), 1e-12, false);
    std::cout << clock.toc() << std::endl;
    model.means.save(folder + "/fitted.bin", arma::raw_binary);
}
