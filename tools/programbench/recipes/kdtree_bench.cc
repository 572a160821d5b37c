// Usage: kdtree_bench DIMENSION_COUNT POINT_COUNT nearest|radius QUERY_COUNT
// Builds a k-d tree of random points in the unit cube, and writes the indices that each query finds to standard output.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <nanoflann.hpp>
#include <random>
#include <string>
#include <vector>

struct Points {
    size_t dimension_count;
    std::vector<float> coordinates;

    size_t kdtree_get_point_count() const { return coordinates.size() / dimension_count; }
    float kdtree_get_pt(size_t index, size_t dimension) const { return coordinates[index * dimension_count + dimension]; }
    template <class Box> bool kdtree_get_bbox(Box &) const { return false; }
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Adaptor<float, Points>, Points>;

// The standard fixes the engine's sequence, but not that of its distributions.
static void fill_randomly(std::vector<float> &coordinates) {
    static std::mt19937 engine;
    std::generate(coordinates.begin(), coordinates.end(), [] { return (engine() >> 8) * 0x1p-24f; });
}

static std::vector<uint32_t> find_nearest(const Tree &tree, const float *query) {
    constexpr size_t neighbor_count = 10;
    std::vector<uint32_t> indices(neighbor_count);
    float distances[neighbor_count];
    indices.resize(tree.knnSearch(query, neighbor_count, indices.data(), distances));
    return indices;
}

static std::vector<uint32_t> find_within_radius(const Tree &tree, const float *query) {
    constexpr float squared_radius = 0.01f;
    std::vector<std::pair<uint32_t, float>> matches;
    std::vector<uint32_t> indices(tree.radiusSearch(query, squared_radius, matches, nanoflann::SearchParams()));
    std::transform(matches.begin(), matches.end(), indices.begin(), [](auto match) { return match.first; });
    return indices;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fprintf(stderr, "usage: kdtree_bench DIMENSION_COUNT POINT_COUNT nearest|radius QUERY_COUNT\n");
        return 2;
    }
    size_t dimension_count = std::stoul(argv[1]);
    Points points{dimension_count, std::vector<float>(dimension_count * std::stoul(argv[2]))};
    fill_randomly(points.coordinates);
    Tree tree(dimension_count, points); // the constructor builds the index

    auto find_points = argv[3] == std::string("radius") ? find_within_radius : find_nearest;
    std::vector<float> query(dimension_count);
    for (int query_count = std::stoi(argv[4]); query_count > 0; query_count--) {
        fill_randomly(query);
        auto indices = find_points(tree, query.data());
        fwrite(indices.data(), sizeof indices[0], indices.size(), stdout);
    }
}
