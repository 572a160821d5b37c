# package: nanoflann
# workload: build: ./bench 3 600000 nearest 1000
# workload: nearest: ./bench 3 50000 nearest 100000
# workload: nearest_wide: ./bench 32 10000 nearest 1000
# workload: radius: ./bench 3 50000 radius 15000
configure_program() { :; }
compile_program() { $CXX $CXXFLAGS -DNDEBUG -Iinclude "$RECIPES/kdtree_bench.cc" -o bench; }
test_program() { $CXX $CXXFLAGS -Iinclude tests/test_main.cpp -lgtest -pthread -o unit_tests && ./unit_tests; }
