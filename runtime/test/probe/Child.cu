// Built with -rdc.
#include "Scenario.cuh"

__global__ void countsItself(int *launches) { atomicAdd(launches, 1); }

__global__ void launchesChild(int *launches) {
  if (column() % threads == 0)
    countsItself<<<1, 1>>>(launches);
}

SCENARIO(childLaunch) { launchesChild<<<4, threads>>>(buffer<int>(1)); }
