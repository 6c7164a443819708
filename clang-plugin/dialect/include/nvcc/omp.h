// nvcc has this header from GCC, and clang only from a package that is often not installed.
#if __has_include_next(<omp.h>)
#include_next <omp.h>
#else
extern "C" {
int omp_get_max_threads(void);
int omp_get_num_procs(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
double omp_get_wtime(void);
int omp_in_parallel(void);
void omp_set_dynamic(int);
void omp_set_num_threads(int);
}
#endif
