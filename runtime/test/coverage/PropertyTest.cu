// Random extents, launches and indexing styles, against enumeration on the host.
#include "GpuTest.cuh"

#include <algorithm>
#include <random>

namespace {

using namespace dimcheck;

enum class Style {
  Plain,
  Offset,
  GridStride,
  Linear,
  Exchanged,
  IgnoresY,
  Twice,
  Coarsened,
  Halved,
  WrongFactor,
  Count
};

struct Launch {
  Style style;
  dim3 grid, block;
};

struct Space {
  unsigned width, height, depth;
  size_t elementBytes, pitch, slicePitch;

  __host__ __device__ bool has(unsigned x, unsigned y, unsigned z) const {
    return x < width && y < height && z < depth;
  }
  size_t number(size_t x, size_t y, size_t z) const { return (z * height + y) * width + x; }
};

/// Calls reach(x, y, z) for each point of one thread, whether or not it is in the space.
#pragma nv_exec_check_disable
template <class Reach>
__host__ __device__ void forEachPoint(const Launch &launch, const Space &space, uint3 block,
                                      uint3 thread, Reach reach) {
  const dim3 size = launch.block;
  const unsigned x = block.x * size.x + thread.x;
  const unsigned y = block.y * size.y + thread.y;
  const unsigned z = block.z * size.z + thread.z;
  switch (launch.style) {
  case Style::Offset:
    return reach(x + 1, y + (space.height > 1), z);
  case Style::GridStride:
    for (unsigned row = y; row < space.height; row += launch.grid.y * size.y) {
      for (unsigned column = x; column < space.width; column += launch.grid.x * size.x)
        reach(column, row, z);
    }
    return;
  case Style::Linear: {
    const unsigned i = (z * launch.grid.y * size.y + y) * launch.grid.x * size.x + x;
    return reach(i % space.width, i / space.width % space.height, i / space.width / space.height);
  }
  case Style::Exchanged:
    return reach(y, x, z);
  case Style::IgnoresY:
    return reach(x, 0, z);
  case Style::Twice:
    reach(space.width - 1 - x, y, z);
    return reach(space.width - 1 - x, y, z);
  case Style::Coarsened:
    for (unsigned i = 0; i < 3; ++i)
      reach(3 * x + i, y, z);
    return;
  case Style::Halved:
    return reach(x / 2, y, z);
  case Style::WrongFactor:
    return reach(block.x * size.y + thread.x, y, z);
  default:
    return reach(x, y, z);
  }
}

__device__ void storeElement(char *element, size_t bytes) {
  if (bytes == 16)
    *reinterpret_cast<int4 *>(element) = {};
  else if (bytes == 8)
    *reinterpret_cast<long long *>(element) = 0;
  else if (bytes == 4)
    *reinterpret_cast<int *>(element) = 0;
  else
    memset(element, 0, bytes);
}

__global__ void run(Launch launch, Space space, char *out) {
  forEachPoint(launch, space, blockIdx, threadIdx, [&](unsigned x, unsigned y, unsigned z) {
    if (y == 0 && z == 0)
      DIMCHECK_VISIT(x);
    else if (z == 0)
      DIMCHECK_VISIT(x, y);
    else
      DIMCHECK_VISIT(x, y, z);
    if (space.has(x, y, z))
      storeElement(out + z * space.slicePitch + y * space.pitch + x * space.elementBytes,
                   space.elementBytes);
  });
}

__global__ void fillRange(float *out, int begin) {
  DIMCHECK_VISIT(begin + threadIdx.x);
  out[begin + threadIdx.x] = 1;
}

struct Element {
  const Launch *launch = nullptr;
  unsigned thread = 0;
  bool repeated = false, across = false;
};

uint3 unflatten(unsigned i, dim3 size) {
  return {i % size.x, i / size.x % size.y, i / size.x / size.y};
}

std::vector<Element> enumerate(const std::vector<Launch> &launches, const Space &space,
                               uint64_t &beyond) {
  std::vector<Element> elements(space.number(0, 0, space.depth));
  for (const Launch &launch : launches) {
    const unsigned perBlock = launch.block.x * launch.block.y * launch.block.z;
    for (unsigned t = 0; t < perBlock * launch.grid.x * launch.grid.y * launch.grid.z; ++t) {
      const auto reach = [&](unsigned x, unsigned y, unsigned z) {
        if (!space.has(x, y, z))
          return void(++beyond);
        Element &element = elements[space.number(x, y, z)];
        element.repeated |= element.launch == &launch && element.thread != t;
        element.across |= element.launch != &launch && element.launch != nullptr;
        element.launch = &launch;
        element.thread = t;
      };
      forEachPoint(launch, space, unflatten(t / perBlock, launch.grid),
                   unflatten(t % perBlock, launch.block), reach);
    }
  }
  return elements;
}

template <class Visit> void forEachIn(const Box &box, const Space &space, Visit visit) {
  for (size_t z = box.begin[2]; z < box.end[2]; ++z) {
    for (size_t y = box.begin[1]; y < box.end[1]; ++y) {
      for (size_t x = box.begin[0]; x < box.end[0]; ++x)
        visit(space.number(x, y, z));
    }
  }
}

void expectAgreement(const Coverage &coverage, const Space &space,
                     const std::vector<Element> &elements, uint64_t beyond) {
  uint64_t missed = 0, repeated = 0, across = 0;
  uint64_t outside = beyond + std::count_if(elements.begin(), elements.end(),
                                            [](const Element &e) { return e.launch != nullptr; });
  std::vector<int> unlisted(elements.size());
  forEachIn(coverage.extent().expected(), space, [&](size_t i) {
    unlisted[i] = elements[i].launch == nullptr;
    missed += unlisted[i];
    outside -= 1 - unlisted[i];
    repeated += elements[i].repeated;
    across += elements[i].across;
  });
  EXPECT_THAT(coverage, HasCounts(missed, repeated, across, outside));
  for (const Box &region : coverage.missedRegions())
    forEachIn(region, space, [&](size_t i) { --unlisted.at(i); });
  EXPECT_TRUE(std::all_of(unlisted.begin(), unlisted.end(), [](int n) { return n == 0; }));
}

class Property : public GpuTest {
protected:
  unsigned upTo(unsigned most) { return 1 + random() % most; }
  bool oneIn(unsigned n) { return random() % n == 0; }

  Space randomSpace(int rank) {
    constexpr size_t kElementBytes[] = {1, 2, 3, 4, 8, 12, 16};
    Space space = {upTo(rank == 1 ? 5000 : 150), rank > 1 ? upTo(60) : 1, rank > 2 ? upTo(9) : 1,
                   kElementBytes[random() % std::size(kElementBytes)]};
    space.pitch = space.width * space.elementBytes + (oneIn(2) ? 16 * upTo(4) : 0);
    space.slicePitch = space.pitch * (space.height + (oneIn(3) ? upTo(3) : 0));
    return space;
  }

  Launch randomLaunch(const Space &space) {
    const auto side = [&](unsigned size, unsigned most) {
      return size == 1 && !oneIn(6) ? 1 : oneIn(2) ? most >> random() % 2 : upTo(most);
    };
    const auto blocks = [&](unsigned size, unsigned block) {
      return oneIn(4) ? upTo(size / block + 2) : (size + block - 1) / block;
    };
    const dim3 block = {side(space.width, 32), side(space.height, 8), side(space.depth, 2)};
    return {
        static_cast<Style>(random() % static_cast<int>(Style::Count)),
        {blocks(space.width, block.x), blocks(space.height, block.y), blocks(space.depth, block.z)},
        block};
  }

  Extent randomExtent(const Space &space) {
    const Extent extent = Extent(space.width, space.height, space.depth)
                              .pitchBytes(space.pitch)
                              .slicePitchBytes(space.slicePitch);
    Box box = extent.expected();
    for (size_t axis = 0; axis < box.end.size(); ++axis) {
      box.end[axis] = upTo(box.end[axis]);
      box.begin[axis] = upTo(box.end[axis]) - 1;
    }
    if (oneIn(4) && space.width > 1) {
      // Where Style::Offset starts.
      box = extent.expected();
      box.begin = {1, space.height > 1, 0};
    }
    return oneIn(2) ? extent.expect(box) : extent;
  }

private:
  std::mt19937 random{2025};
};

TEST_F(Property, BothWaysAgreeWithEnumeration) {
  const Buffer<char> memory(4 << 20);
  for (int round = 0; round < 600 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const Space space = randomSpace(1 + round % 3);
    const Extent extent = randomExtent(space);
    // Sometimes more launches than there are slots.
    std::vector<Launch> launches(oneIn(10) ? 12 : oneIn(3) ? upTo(3) : 1);
    std::generate(launches.begin(), launches.end(), [&] { return randomLaunch(space); });
    char *out = memory.data + 16 * upTo(100);
    const auto body = [&] {
      for (const Launch &launch : launches)
        run<<<launch.grid, launch.block>>>(launch, space, out);
    };

    uint64_t beyond = 0;
    const std::vector<Element> elements = enumerate(launches, space, beyond);
    expectAgreement(traceWrites(out, space.elementBytes, extent, body), space, elements, 0);
    expectAgreement(countVisits(extent, body), space, elements, beyond);
  }
}

} // namespace

void fillFromOtherFile(float *out, int begin, int end) {
  fillRange<<<1, end - begin>>>(out, begin);
}
