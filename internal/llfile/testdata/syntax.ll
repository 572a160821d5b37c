; Every kind of instruction, constant and header that LLVM 22 reads, with the spellings that compilers
; rarely write. TestRoundTrip parses and prints each function, and expects LLVM to see no difference.
source_filename = "syntax.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

module asm "; not a comment { define"

%0 = type { i32, %pair }
%pair = type <{ i8, ptr }>
%"a b" = type { [2 x %0], double }
%hidden = type opaque
$group = comdat any

@0 = private constant [4 x i8] c"{;\22\00"
@table = internal constant [2 x ptr] [ptr blockaddress(@jumps, %3), ptr blockaddress(@jumps, %named)]
@"x y" = thread_local(initialexec) global %"a b" zeroinitializer, section "data", align 8
@far = addrspace(270) global i32 0
@outside = external global %hidden
@other = alias i32 (i32, i32), ptr @integers
@chosen = ifunc void (), ptr @resolver

declare void @sink(...)
declare i32 @personality(...)
declare !custom !0 fastcc noundef range(i32 0, 5) i32 @attributes(ptr noalias captures(none) byval(%0) align 8, float nofpclass(nan inf)) #0

define internal ptr @resolver() { ret ptr null }

define i32 @integers(i32 %a, i32) {
  %2 = add nuw nsw i32 %a, -2147483648
  %5 = sub nsw i32 4294967295, %2
  mul nuw i32 %5, u0x1000
  %"quoted \01 name" = shl i32 %6, 3
  %"7" = udiv exact i32 %"quoted \01 name", %0
  %pair = sdiv i32 %"7", 3
  %r = urem i32 %pair, %pair
  %s = srem i32 %r, 7
  %l = lshr exact i32 %s, 1
  %h = ashr i32 %l, 1
  %o = or disjoint i32 %h, 1
  %n = and i32 %o, %a
  %x = xor i32 %n, ptrtoint (ptr @0 to i32)
  %t = trunc nuw nsw i32 %x to i3
  %z = zext nneg i3 %t to i200
  %big = add i200 %z, -340282366920938463463374607431768211457
  %c = icmp samesign ult i200 %big, 18446744073709551615
  %e = select i1 %c, i32 %x, i32 poison, !prof !1, !unpredictable !{}
  %f = freeze i32 %e, !custom !0
  ret i32 %f
}

define void @floats(float %f, half %h, bfloat %b, x86_fp80 %l, fp128 %q, ppc_fp128 %p) {
  %1 = fadd fast float %f, 0x4180000000000000
  %2 = fsub nnan ninf float 0x7FF4000020000000, %1
  %3 = fmul reassoc nsz arcp contract afn float %2, 0x36A0000000000000
  %4 = fdiv float %3, -0.0
  %5 = frem float %4, 0xFFF8000000000000
  %6 = fneg nnan float %5
  %7 = fpext contract float %6 to double
  %8 = fcmp nnan true double %7, 1.0e-310
  %9 = fcmp false double %7, 0x7FF0000000000000
  %10 = fadd half %h, 0xH7C01
  %11 = fadd half %h, 1.5
  %12 = fadd fast bfloat %b, 0xR3F80
  %13 = fpext bfloat %12 to float
  %14 = fadd x86_fp80 %l, 0xK3FFF8000000000000000
  %15 = fadd fp128 %q, 0xL00000000000000003FFF000000000000
  %16 = fadd ppc_fp128 %p, 0xM3FF00000000000000000000000000000
  %17 = uitofp nneg i8 7 to float
  %18 = fptosi float %17 to i64
  %19 = select nnan i1 %8, bfloat %b, bfloat %12
  %20 = fcmp olt bfloat %19, zeroinitializer
  ret void
}

define <vscale x 4 x i1> @vectors(<vscale x 4 x i32> %v, <4 x float> %w, ptr %p) {
  %a = add <vscale x 4 x i32> %v, splat (i32 7)
  %c = icmp slt <vscale x 4 x i32> %a, zeroinitializer
  %i = insertelement <vscale x 4 x i32> poison, i32 1, i64 0
  %s = shufflevector <vscale x 4 x i32> %i, <vscale x 4 x i32> poison, <vscale x 8 x i32> zeroinitializer
  %g = getelementptr %0, ptr %p, <vscale x 4 x i32> %v, i32 1
  %t = shufflevector <4 x float> %w, <4 x float> <float 1.0, float undef, float poison, float -0.0>, <2 x i32> <i32 poison, i32 5>
  %e = extractelement <2 x float> %t, i8 1
  %q = getelementptr %0, <2 x ptr> <ptr @0, ptr null>, <2 x i64> splat (i64 1), <2 x i32> splat (i32 1)
  %m = bitcast <8 x i1> <i1 true, i1 false, i1 1, i1 0, i1 true, i1 true, i1 true, i1 true> to i8
  %long = xor <2000 x i8> splat (i8 -1), splat (i8 3)
  %not = xor <vscale x 4 x i1> %c, splat (i1 true)
  ret <vscale x 4 x i1> %not
}

define { i32, [2 x i8] } @memory(ptr %p, i64 %n) {
  %a = alloca %"a b", i64 %n, align 16
  %b = alloca ptr, align 8, addrspace(5)
  %g = getelementptr inbounds nuw %"a b", ptr %a, i64 0, i32 0, i64 %n, i32 1, i32 1
  %h = getelementptr nusw i8, ptr getelementptr inbounds inrange(-1, 2) (i8, ptr @0, i64 1), i64 %n
  %same = getelementptr i8, ptr %h
  %l = load atomic volatile i32, ptr %g syncscope("single\22thread") acquire, align 4
  %k = load %0, ptr %p, align 1, !nontemporal !2, !noundef !{}
  store %0 { i32 1, %pair <{ i8 2, ptr @other }> }, ptr %p
  store [2 x i8] c"ab", ptr @"x y"
  store [2 x i8] [i8 1, i8 undef], ptr @outside
  store atomic i32 %l, ptr addrspace(270) @far release, align 4
  %cast = addrspacecast ptr %p to ptr addrspace(270)
  %address = ptrtoaddr ptr %p to i64
  %back = inttoptr i64 %address to ptr
  %plain = bitcast ptr %back to ptr
  fence syncscope("singlethread") seq_cst
  %x = cmpxchg weak volatile ptr %p, i32 0, i32 %l acq_rel monotonic, align 8
  %y = atomicrmw volatile add ptr %p, i32 1 seq_cst, align 4
  %z = atomicrmw fmax ptr %p, float 1.0 monotonic
  %u = atomicrmw xchg ptr %p, ptr null monotonic
  %v = va_arg ptr %p, i32
  %inner = extractvalue %0 %k, 1, 1
  %r = insertvalue { i32, [2 x i8] } undef, i8 3, 1, 1
  ret { i32, [2 x i8] } %r
}

define void @calls(ptr %f, ...) section "text" comdat($group) align 32 gc "shadow-stack" prefix { i32 } { i32 7 } personality ptr @personality {
  %1 = tail call fastcc noundef range(i32 0, 5) i32 @attributes(ptr noundef byval(%0) align 8 %f, float nofpclass(nan) 1.0) #0
  %2 = notail call nnan cc 10 float %f(i32 signext %1, ptr "key"="value" null) cold "a"="b" memory(argmem: read) [ "deopt"(i32 %1, ptr @0), "tag"() ]
  call void (...) @sink(ptr dso_local_equivalent @resolver, ptr no_cfi @resolver, { i8 } { i8 1 }, <1 x i8> <i8 1>)
  %3 = call i32 asm sideeffect alignstack inteldialect "mov $0, $1 ; \22x\22", "=r,r"(i32 %1), !srcloc !2
  %4 = call float @llvm.experimental.constrained.fadd.f32(float %2, float %2, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.assume(i1 true) [ "align"(ptr %f, i64 8) ]
  call void @chosen()
  %5 = invoke i32 @other(i32 %3, i32 2) [ "deopt"(i32 %3) ]
          to label %6 unwind label %pad
6:
  callbr void asm "", "!i"() to label %7 [label %last]
7:
  musttail call void (ptr, ...) @calls(ptr %f, ...)
  ret void
pad:
  %8 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @0]
  resume { ptr, i32 } %8
last:
  unreachable
}

define i32 @jumps(ptr %p, i8 %n) {
  indirectbr ptr %p, [label %3, label %named]
3:
  switch i8 %n, label %named [ i8 255, label %"q b" i8 1, label %"q b" ], !prof !3
"q b":
  %x = phi nnan float [ 1.0, %3 ], [ 1.0, %3 ], [ %x, %"q b" ]
  %s = phi { i8 } [ { i8 1 }, %3 ], [ { i8 1 }, %3 ], [ %s, %"q b" ]
  %c = icmp eq ptr %p, blockaddress(@jumps, %3)
  br i1 %c, label %"q b", label %named, !llvm.loop !4
named:
  switch i8 %n, label %-1 []
-1:
  ret i32 0
}

define target("spirv.Image", float, 1) @foreign(target("spirv.Image", float, 1) %x) {
  ret target("spirv.Image", float, 1) %x
}

attributes #0 = { nounwind alignstack=16 "x"="y" }

!0 = !{!"text", ptr @0}
!1 = !{!"branch_weights", !"expected", i32 2000, i32 1}
!2 = !{i32 1}
!3 = !{!"branch_weights", i32 1, i32 2, i32 -294967296}
!4 = distinct !{!4}
