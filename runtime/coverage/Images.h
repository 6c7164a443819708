// The fatbins that the build embeds in the library, each for every architecture that nvcc knows.
#ifndef DIMCHECK_COVERAGE_IMAGES_H
#define DIMCHECK_COVERAGE_IMAGES_H

extern "C" {
extern unsigned long long dimcheckPatchImage[];
extern unsigned long long dimcheckReduceImage[];
}

#endif
