
; The wide carry-less multiplications of x86, from the narrow one. Both operands take the same lane.
define internal <2 x i64> @multiply_128(<2 x i64> %x, <2 x i64> %y, i8 %lanes) {
  %low = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %x, <2 x i64> %y, i8 0)
  %high = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %x, <2 x i64> %y, i8 17)
  %is.low = icmp eq i8 %lanes, 0
  %product = select i1 %is.low, <2 x i64> %low, <2 x i64> %high
  ret <2 x i64> %product
}

define internal <4 x i64> @multiply_256(<4 x i64> %x, <4 x i64> %y, i8 %lanes) {
  %x.low = shufflevector <4 x i64> %x, <4 x i64> poison, <2 x i32> <i32 0, i32 1>
  %y.low = shufflevector <4 x i64> %y, <4 x i64> poison, <2 x i32> <i32 0, i32 1>
  %low = call <2 x i64> @multiply_128(<2 x i64> %x.low, <2 x i64> %y.low, i8 %lanes)
  %x.high = shufflevector <4 x i64> %x, <4 x i64> poison, <2 x i32> <i32 2, i32 3>
  %y.high = shufflevector <4 x i64> %y, <4 x i64> poison, <2 x i32> <i32 2, i32 3>
  %high = call <2 x i64> @multiply_128(<2 x i64> %x.high, <2 x i64> %y.high, i8 %lanes)
  %product = shufflevector <2 x i64> %low, <2 x i64> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i64> %product
}

define internal <8 x i64> @multiply_512(<8 x i64> %x, <8 x i64> %y, i8 %lanes) {
  %x.low = shufflevector <8 x i64> %x, <8 x i64> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %y.low = shufflevector <8 x i64> %y, <8 x i64> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %low = call <4 x i64> @multiply_256(<4 x i64> %x.low, <4 x i64> %y.low, i8 %lanes)
  %x.high = shufflevector <8 x i64> %x, <8 x i64> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %y.high = shufflevector <8 x i64> %y, <8 x i64> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %high = call <4 x i64> @multiply_256(<4 x i64> %x.high, <4 x i64> %y.high, i8 %lanes)
  %product = shufflevector <4 x i64> %low, <4 x i64> %high, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret <8 x i64> %product
}
