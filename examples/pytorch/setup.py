"""Builds the example extension. dimcheck reads this file without running it."""

from setuptools import setup  # type: ignore[import-untyped, import-not-found, unused-ignore]
from torch.utils import cpp_extension  # type: ignore[import-not-found, unused-ignore]

setup(
    name="pointwise",
    ext_modules=[
        cpp_extension.CUDAExtension(
            "pointwise", ["csrc/pointwise.cu"], define_macros=[("THREADS", "256")]
        )
    ],
    cmdclass={"build_ext": cpp_extension.BuildExtension},
)
