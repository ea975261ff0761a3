import numpy as np
from hypothesis import given
from hypothesis.extra import numpy as arrays

from topicwalk_services.workers.packing import pack, unpack


@given(
    arrays.arrays(
        arrays.integer_dtypes() | arrays.floating_dtypes() | arrays.boolean_dtypes(),
        arrays.array_shapes(min_side=0, max_dims=2),
    )
)
def test_arrays_arrive_as_they_left(array):
    got = unpack(pack(array.T), np.ndarray)
    assert (got.dtype, got.shape, got.tobytes()) == (array.dtype, array.T.shape, array.T.tobytes())
    assert got.flags.writeable and got.flags.c_contiguous
