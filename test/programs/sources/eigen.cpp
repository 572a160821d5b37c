// Multiplies and solves small matrices of fixed and run-time sizes.
#include <Eigen/Dense>
#include <cstdio>

int main() {
  Eigen::MatrixXd a(13, 13);
  for (int i = 0; i < a.size(); i++) a(i) = i * i % 23 - 11;
  Eigen::VectorXd b = Eigen::VectorXd::LinSpaced(13, -1, 2);
  Eigen::VectorXd x = a.partialPivLu().solve(b);
  std::printf("%a %a %a\n", x.sum(), (a * a.transpose()).trace(), a.cwiseAbs().maxCoeff());

  Eigen::Matrix3f small = a.topLeftCorner<3, 3>().cast<float>();
  std::printf("%a %a\n", small.determinant(), (small.inverse() * Eigen::Vector3f(1, 2, 3)).norm());
}
