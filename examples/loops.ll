; ModuleID = 'examples/loops.c'
source_filename = "examples/loops.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@.str = private unnamed_addr constant [14 x i8] c"vectorization\00", section "llvm.metadata"
@.str.1 = private unnamed_addr constant [17 x i8] c"examples/loops.c\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }] [{ ptr, ptr, ptr, i32, ptr } { ptr @dot, ptr @.str, ptr @.str.1, i32 6, ptr null }], section "llvm.metadata"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local float @dot(ptr noundef readonly captures(none) %0, ptr noundef readonly captures(none) %1, i32 noundef %2) #0 !dbg !13 {
  %4 = icmp sgt i32 %2, 0, !dbg !16
  br i1 %4, label %5, label %29, !dbg !17

5:                                                ; preds = %3
  %6 = zext nneg i32 %2 to i64, !dbg !18
  %7 = and i64 %6, 7, !dbg !19
  %8 = icmp ult i32 %2, 8, !dbg !19
  br i1 %8, label %13, label %9, !dbg !19

9:                                                ; preds = %5
  %10 = and i64 %6, 2147483640, !dbg !19
  br label %31, !dbg !19

11:                                               ; preds = %31
  %12 = icmp eq i64 %7, 0, !dbg !19
  br i1 %12, label %29, label %13, !dbg !19

13:                                               ; preds = %11, %5
  %14 = phi i64 [ 0, %5 ], [ %82, %11 ]
  %15 = phi float [ 0.000000e+00, %5 ], [ %81, %11 ]
  %16 = icmp ne i64 %7, 0, !dbg !20
  tail call void @llvm.assume(i1 %16), !dbg !20
  br label %17, !dbg !20

17:                                               ; preds = %17, %13
  %18 = phi i64 [ %14, %13 ], [ %26, %17 ]
  %19 = phi float [ %15, %13 ], [ %25, %17 ]
  %20 = phi i64 [ 0, %13 ], [ %27, %17 ]
  %21 = getelementptr inbounds nuw float, ptr %0, i64 %18, !dbg !21
  %22 = load float, ptr %21, align 4, !dbg !21, !tbaa !22
  %23 = getelementptr inbounds nuw float, ptr %1, i64 %18, !dbg !24
  %24 = load float, ptr %23, align 4, !dbg !24, !tbaa !22
  %25 = tail call float @llvm.fmuladd.f32(float %22, float %24, float %19), !dbg !25
  %26 = add nuw nsw i64 %18, 1, !dbg !26
  %27 = add i64 %20, 1, !dbg !27
  %28 = icmp eq i64 %27, %7, !dbg !27
  br i1 %28, label %29, label %17, !dbg !27, !llvm.loop !28

29:                                               ; preds = %11, %17, %3
  %30 = phi float [ 0.000000e+00, %3 ], [ %81, %11 ], [ %25, %17 ], !dbg !30
  ret float %30, !dbg !31

31:                                               ; preds = %31, %9
  %32 = phi i64 [ 0, %9 ], [ %82, %31 ]
  %33 = phi float [ 0.000000e+00, %9 ], [ %81, %31 ]
  %34 = phi i64 [ 0, %9 ], [ %83, %31 ]
  %35 = getelementptr inbounds nuw float, ptr %0, i64 %32, !dbg !21
  %36 = load float, ptr %35, align 4, !dbg !21, !tbaa !22
  %37 = getelementptr inbounds nuw float, ptr %1, i64 %32, !dbg !24
  %38 = load float, ptr %37, align 4, !dbg !24, !tbaa !22
  %39 = tail call float @llvm.fmuladd.f32(float %36, float %38, float %33), !dbg !32
  %40 = or disjoint i64 %32, 1, !dbg !33
  %41 = getelementptr inbounds nuw float, ptr %0, i64 %40, !dbg !21
  %42 = load float, ptr %41, align 4, !dbg !21, !tbaa !22
  %43 = getelementptr inbounds nuw float, ptr %1, i64 %40, !dbg !24
  %44 = load float, ptr %43, align 4, !dbg !24, !tbaa !22
  %45 = tail call float @llvm.fmuladd.f32(float %42, float %44, float %39), !dbg !34
  %46 = or disjoint i64 %32, 2, !dbg !35
  %47 = getelementptr inbounds nuw float, ptr %0, i64 %46, !dbg !21
  %48 = load float, ptr %47, align 4, !dbg !21, !tbaa !22
  %49 = getelementptr inbounds nuw float, ptr %1, i64 %46, !dbg !24
  %50 = load float, ptr %49, align 4, !dbg !24, !tbaa !22
  %51 = tail call float @llvm.fmuladd.f32(float %48, float %50, float %45), !dbg !36
  %52 = or disjoint i64 %32, 3, !dbg !37
  %53 = getelementptr inbounds nuw float, ptr %0, i64 %52, !dbg !21
  %54 = load float, ptr %53, align 4, !dbg !21, !tbaa !22
  %55 = getelementptr inbounds nuw float, ptr %1, i64 %52, !dbg !24
  %56 = load float, ptr %55, align 4, !dbg !24, !tbaa !22
  %57 = tail call float @llvm.fmuladd.f32(float %54, float %56, float %51), !dbg !38
  %58 = or disjoint i64 %32, 4, !dbg !39
  %59 = getelementptr inbounds nuw float, ptr %0, i64 %58, !dbg !21
  %60 = load float, ptr %59, align 4, !dbg !21, !tbaa !22
  %61 = getelementptr inbounds nuw float, ptr %1, i64 %58, !dbg !24
  %62 = load float, ptr %61, align 4, !dbg !24, !tbaa !22
  %63 = tail call float @llvm.fmuladd.f32(float %60, float %62, float %57), !dbg !40
  %64 = or disjoint i64 %32, 5, !dbg !41
  %65 = getelementptr inbounds nuw float, ptr %0, i64 %64, !dbg !21
  %66 = load float, ptr %65, align 4, !dbg !21, !tbaa !22
  %67 = getelementptr inbounds nuw float, ptr %1, i64 %64, !dbg !24
  %68 = load float, ptr %67, align 4, !dbg !24, !tbaa !22
  %69 = tail call float @llvm.fmuladd.f32(float %66, float %68, float %63), !dbg !42
  %70 = or disjoint i64 %32, 6, !dbg !43
  %71 = getelementptr inbounds nuw float, ptr %0, i64 %70, !dbg !21
  %72 = load float, ptr %71, align 4, !dbg !21, !tbaa !22
  %73 = getelementptr inbounds nuw float, ptr %1, i64 %70, !dbg !24
  %74 = load float, ptr %73, align 4, !dbg !24, !tbaa !22
  %75 = tail call float @llvm.fmuladd.f32(float %72, float %74, float %69), !dbg !44
  %76 = or disjoint i64 %32, 7, !dbg !45
  %77 = getelementptr inbounds nuw float, ptr %0, i64 %76, !dbg !21
  %78 = load float, ptr %77, align 4, !dbg !21, !tbaa !22
  %79 = getelementptr inbounds nuw float, ptr %1, i64 %76, !dbg !24
  %80 = load float, ptr %79, align 4, !dbg !24, !tbaa !22
  %81 = tail call float @llvm.fmuladd.f32(float %78, float %80, float %75), !dbg !46
  %82 = add nuw nsw i64 %32, 8, !dbg !47
  %83 = add i64 %34, 8, !dbg !48
  %84 = icmp eq i64 %83, %10, !dbg !48
  br i1 %84, label %11, label %31, !dbg !48, !llvm.loop !49
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #1

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i32 @argmin(ptr noundef readonly captures(none) %0, i32 noundef %1) local_unnamed_addr #0 !dbg !52 {
  %3 = icmp sgt i32 %1, 1, !dbg !53
  br i1 %3, label %4, label %33, !dbg !54

4:                                                ; preds = %2
  %5 = zext nneg i32 %1 to i64, !dbg !55
  %6 = add nsw i64 %5, -1, !dbg !56
  %7 = and i64 %6, 7, !dbg !56
  %8 = add nsw i32 %1, -2, !dbg !56
  %9 = icmp ult i32 %8, 7, !dbg !56
  br i1 %9, label %14, label %10, !dbg !56

10:                                               ; preds = %4
  %11 = and i64 %6, -8, !dbg !56
  br label %35, !dbg !56

12:                                               ; preds = %35
  %13 = icmp eq i64 %7, 0, !dbg !56
  br i1 %13, label %33, label %14, !dbg !56

14:                                               ; preds = %12, %4
  %15 = phi i64 [ 1, %4 ], [ %110, %12 ]
  %16 = phi i32 [ 0, %4 ], [ %109, %12 ]
  %17 = icmp ne i64 %7, 0, !dbg !57
  tail call void @llvm.assume(i1 %17), !dbg !57
  br label %18, !dbg !57

18:                                               ; preds = %18, %14
  %19 = phi i64 [ %15, %14 ], [ %30, %18 ]
  %20 = phi i32 [ %16, %14 ], [ %29, %18 ]
  %21 = phi i64 [ 0, %14 ], [ %31, %18 ]
  %22 = getelementptr inbounds nuw float, ptr %0, i64 %19, !dbg !58
  %23 = load float, ptr %22, align 4, !dbg !58, !tbaa !22
  %24 = zext nneg i32 %20 to i64, !dbg !59
  %25 = getelementptr inbounds nuw float, ptr %0, i64 %24, !dbg !59
  %26 = load float, ptr %25, align 4, !dbg !59, !tbaa !22
  %27 = fcmp olt float %23, %26, !dbg !60
  %28 = trunc nuw nsw i64 %19 to i32, !dbg !61
  %29 = select i1 %27, i32 %28, i32 %20, !dbg !61
  %30 = add nuw nsw i64 %19, 1, !dbg !62
  %31 = add i64 %21, 1, !dbg !63
  %32 = icmp eq i64 %31, %7, !dbg !63
  br i1 %32, label %33, label %18, !dbg !63, !llvm.loop !64

33:                                               ; preds = %12, %18, %2
  %34 = phi i32 [ 0, %2 ], [ %109, %12 ], [ %29, %18 ], !dbg !65
  ret i32 %34, !dbg !66

35:                                               ; preds = %35, %10
  %36 = phi i64 [ 1, %10 ], [ %110, %35 ]
  %37 = phi i32 [ 0, %10 ], [ %109, %35 ]
  %38 = phi i64 [ 0, %10 ], [ %111, %35 ]
  %39 = getelementptr inbounds nuw float, ptr %0, i64 %36, !dbg !58
  %40 = load float, ptr %39, align 4, !dbg !58, !tbaa !22
  %41 = zext nneg i32 %37 to i64, !dbg !59
  %42 = getelementptr inbounds nuw float, ptr %0, i64 %41, !dbg !59
  %43 = load float, ptr %42, align 4, !dbg !59, !tbaa !22
  %44 = fcmp olt float %40, %43, !dbg !67
  %45 = trunc nuw nsw i64 %36 to i32, !dbg !68
  %46 = select i1 %44, i32 %45, i32 %37, !dbg !68
  %47 = add nuw nsw i64 %36, 1, !dbg !69
  %48 = getelementptr inbounds nuw float, ptr %0, i64 %47, !dbg !58
  %49 = load float, ptr %48, align 4, !dbg !58, !tbaa !22
  %50 = zext nneg i32 %46 to i64, !dbg !59
  %51 = getelementptr inbounds nuw float, ptr %0, i64 %50, !dbg !59
  %52 = load float, ptr %51, align 4, !dbg !59, !tbaa !22
  %53 = fcmp olt float %49, %52, !dbg !70
  %54 = trunc nuw nsw i64 %47 to i32, !dbg !71
  %55 = select i1 %53, i32 %54, i32 %46, !dbg !71
  %56 = add nuw nsw i64 %36, 2, !dbg !72
  %57 = getelementptr inbounds nuw float, ptr %0, i64 %56, !dbg !58
  %58 = load float, ptr %57, align 4, !dbg !58, !tbaa !22
  %59 = zext nneg i32 %55 to i64, !dbg !59
  %60 = getelementptr inbounds nuw float, ptr %0, i64 %59, !dbg !59
  %61 = load float, ptr %60, align 4, !dbg !59, !tbaa !22
  %62 = fcmp olt float %58, %61, !dbg !73
  %63 = trunc nuw nsw i64 %56 to i32, !dbg !74
  %64 = select i1 %62, i32 %63, i32 %55, !dbg !74
  %65 = add nuw nsw i64 %36, 3, !dbg !75
  %66 = getelementptr inbounds nuw float, ptr %0, i64 %65, !dbg !58
  %67 = load float, ptr %66, align 4, !dbg !58, !tbaa !22
  %68 = zext nneg i32 %64 to i64, !dbg !59
  %69 = getelementptr inbounds nuw float, ptr %0, i64 %68, !dbg !59
  %70 = load float, ptr %69, align 4, !dbg !59, !tbaa !22
  %71 = fcmp olt float %67, %70, !dbg !76
  %72 = trunc nuw nsw i64 %65 to i32, !dbg !77
  %73 = select i1 %71, i32 %72, i32 %64, !dbg !77
  %74 = add nuw nsw i64 %36, 4, !dbg !78
  %75 = getelementptr inbounds nuw float, ptr %0, i64 %74, !dbg !58
  %76 = load float, ptr %75, align 4, !dbg !58, !tbaa !22
  %77 = zext nneg i32 %73 to i64, !dbg !59
  %78 = getelementptr inbounds nuw float, ptr %0, i64 %77, !dbg !59
  %79 = load float, ptr %78, align 4, !dbg !59, !tbaa !22
  %80 = fcmp olt float %76, %79, !dbg !79
  %81 = trunc nuw nsw i64 %74 to i32, !dbg !80
  %82 = select i1 %80, i32 %81, i32 %73, !dbg !80
  %83 = add nuw nsw i64 %36, 5, !dbg !81
  %84 = getelementptr inbounds nuw float, ptr %0, i64 %83, !dbg !58
  %85 = load float, ptr %84, align 4, !dbg !58, !tbaa !22
  %86 = zext nneg i32 %82 to i64, !dbg !59
  %87 = getelementptr inbounds nuw float, ptr %0, i64 %86, !dbg !59
  %88 = load float, ptr %87, align 4, !dbg !59, !tbaa !22
  %89 = fcmp olt float %85, %88, !dbg !82
  %90 = trunc nuw nsw i64 %83 to i32, !dbg !83
  %91 = select i1 %89, i32 %90, i32 %82, !dbg !83
  %92 = add nuw nsw i64 %36, 6, !dbg !84
  %93 = getelementptr inbounds nuw float, ptr %0, i64 %92, !dbg !58
  %94 = load float, ptr %93, align 4, !dbg !58, !tbaa !22
  %95 = zext nneg i32 %91 to i64, !dbg !59
  %96 = getelementptr inbounds nuw float, ptr %0, i64 %95, !dbg !59
  %97 = load float, ptr %96, align 4, !dbg !59, !tbaa !22
  %98 = fcmp olt float %94, %97, !dbg !85
  %99 = trunc nuw nsw i64 %92 to i32, !dbg !86
  %100 = select i1 %98, i32 %99, i32 %91, !dbg !86
  %101 = add nuw nsw i64 %36, 7, !dbg !87
  %102 = getelementptr inbounds nuw float, ptr %0, i64 %101, !dbg !58
  %103 = load float, ptr %102, align 4, !dbg !58, !tbaa !22
  %104 = zext nneg i32 %100 to i64, !dbg !59
  %105 = getelementptr inbounds nuw float, ptr %0, i64 %104, !dbg !59
  %106 = load float, ptr %105, align 4, !dbg !59, !tbaa !22
  %107 = fcmp olt float %103, %106, !dbg !88
  %108 = trunc nuw nsw i64 %101 to i32, !dbg !89
  %109 = select i1 %107, i32 %108, i32 %100, !dbg !89
  %110 = add nuw nsw i64 %36, 8, !dbg !90
  %111 = add i64 %38, 8, !dbg !91
  %112 = icmp eq i64 %111, %11, !dbg !91
  br i1 %112, label %12, label %35, !dbg !91, !llvm.loop !92
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local range(i32 -2147483648, 2147483647) i32 @find(ptr noundef readonly captures(none) %0, i32 noundef %1, i8 noundef signext %2) local_unnamed_addr #0 !dbg !94 {
  %4 = icmp sgt i32 %1, 0, !dbg !95
  br i1 %4, label %5, label %17, !dbg !96

5:                                                ; preds = %3
  %6 = zext nneg i32 %1 to i64, !dbg !97
  br label %7, !dbg !98

7:                                                ; preds = %5, %12
  %8 = phi i64 [ 0, %5 ], [ %13, %12 ]
  %9 = getelementptr inbounds nuw i8, ptr %0, i64 %8, !dbg !99
  %10 = load i8, ptr %9, align 1, !dbg !99, !tbaa !100
  %11 = icmp eq i8 %10, %2, !dbg !101
  br i1 %11, label %15, label %12, !dbg !102

12:                                               ; preds = %7
  %13 = add nuw nsw i64 %8, 1, !dbg !103
  %14 = icmp eq i64 %13, %6, !dbg !97
  br i1 %14, label %17, label %7, !dbg !104, !llvm.loop !105

15:                                               ; preds = %7
  %16 = trunc nuw nsw i64 %8 to i32
  br label %17, !dbg !107

17:                                               ; preds = %12, %15, %3
  %18 = phi i32 [ -1, %3 ], [ %16, %15 ], [ -1, %12 ]
  ret i32 %18, !dbg !107
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #2

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}
!llvm.errno.tbaa = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "examples/loops.c", directory: ".", checksumkind: CSK_MD5, checksum: "fd47a6ebb195f32875626ac0779bd194")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!9 = !{!10, !10, i64 0}
!10 = !{!"int", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C/C++ TBAA"}
!13 = distinct !DISubprogram(name: "dot", scope: !1, file: !1, line: 6, type: !14, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!14 = !DISubroutineType(types: !15)
!15 = !{}
!16 = !DILocation(line: 8, column: 23, scope: !13, atomGroup: 11, atomRank: 1)
!17 = !DILocation(line: 8, column: 5, scope: !13, atomGroup: 12, atomRank: 1)
!18 = !DILocation(line: 8, column: 23, scope: !13, atomGroup: 3, atomRank: 1)
!19 = !DILocation(line: 8, column: 5, scope: !13)
!20 = !DILocation(line: 8, column: 5, scope: !13, atomGroup: 4, atomRank: 1)
!21 = !DILocation(line: 8, column: 40, scope: !13)
!22 = !{!23, !23, i64 0}
!23 = !{!"float", !11, i64 0}
!24 = !DILocation(line: 8, column: 47, scope: !13)
!25 = !DILocation(line: 8, column: 37, scope: !13, atomGroup: 17, atomRank: 2)
!26 = !DILocation(line: 8, column: 29, scope: !13, atomGroup: 18, atomRank: 2)
!27 = !DILocation(line: 8, column: 5, scope: !13, atomGroup: 20, atomRank: 1)
!28 = distinct !{!28, !29}
!29 = !{!"llvm.loop.unroll.disable"}
!30 = !DILocation(line: 0, scope: !13)
!31 = !DILocation(line: 9, column: 5, scope: !13, atomGroup: 9, atomRank: 1)
!32 = !DILocation(line: 8, column: 37, scope: !13, atomGroup: 5, atomRank: 2)
!33 = !DILocation(line: 8, column: 29, scope: !13, atomGroup: 6, atomRank: 2)
!34 = !DILocation(line: 8, column: 37, scope: !13, atomGroup: 21, atomRank: 2)
!35 = !DILocation(line: 8, column: 29, scope: !13, atomGroup: 22, atomRank: 2)
!36 = !DILocation(line: 8, column: 37, scope: !13, atomGroup: 25, atomRank: 2)
!37 = !DILocation(line: 8, column: 29, scope: !13, atomGroup: 26, atomRank: 2)
!38 = !DILocation(line: 8, column: 37, scope: !13, atomGroup: 29, atomRank: 2)
!39 = !DILocation(line: 8, column: 29, scope: !13, atomGroup: 30, atomRank: 2)
!40 = !DILocation(line: 8, column: 37, scope: !13, atomGroup: 33, atomRank: 2)
!41 = !DILocation(line: 8, column: 29, scope: !13, atomGroup: 34, atomRank: 2)
!42 = !DILocation(line: 8, column: 37, scope: !13, atomGroup: 37, atomRank: 2)
!43 = !DILocation(line: 8, column: 29, scope: !13, atomGroup: 38, atomRank: 2)
!44 = !DILocation(line: 8, column: 37, scope: !13, atomGroup: 41, atomRank: 2)
!45 = !DILocation(line: 8, column: 29, scope: !13, atomGroup: 42, atomRank: 2)
!46 = !DILocation(line: 8, column: 37, scope: !13, atomGroup: 45, atomRank: 2)
!47 = !DILocation(line: 8, column: 29, scope: !13, atomGroup: 46, atomRank: 2)
!48 = !DILocation(line: 8, column: 5, scope: !13, atomGroup: 48, atomRank: 1)
!49 = distinct !{!49, !19, !50, !51}
!50 = !DILocation(line: 8, column: 50, scope: !13)
!51 = !{!"llvm.loop.mustprogress"}
!52 = distinct !DISubprogram(name: "argmin", scope: !1, file: !1, line: 12, type: !14, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!53 = !DILocation(line: 14, column: 23, scope: !52, atomGroup: 13, atomRank: 1)
!54 = !DILocation(line: 14, column: 5, scope: !52, atomGroup: 14, atomRank: 1)
!55 = !DILocation(line: 14, column: 23, scope: !52, atomGroup: 3, atomRank: 1)
!56 = !DILocation(line: 14, column: 5, scope: !52)
!57 = !DILocation(line: 14, column: 5, scope: !52, atomGroup: 4, atomRank: 1)
!58 = !DILocation(line: 15, column: 13, scope: !52)
!59 = !DILocation(line: 15, column: 20, scope: !52)
!60 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 49, atomRank: 2)
!61 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 49, atomRank: 1)
!62 = !DILocation(line: 14, column: 29, scope: !52, atomGroup: 50, atomRank: 2)
!63 = !DILocation(line: 14, column: 5, scope: !52, atomGroup: 52, atomRank: 1)
!64 = distinct !{!64, !29}
!65 = !DILocation(line: 0, scope: !52)
!66 = !DILocation(line: 16, column: 5, scope: !52, atomGroup: 10, atomRank: 1)
!67 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 5, atomRank: 2)
!68 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 5, atomRank: 1)
!69 = !DILocation(line: 14, column: 29, scope: !52, atomGroup: 7, atomRank: 2)
!70 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 53, atomRank: 2)
!71 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 53, atomRank: 1)
!72 = !DILocation(line: 14, column: 29, scope: !52, atomGroup: 54, atomRank: 2)
!73 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 57, atomRank: 2)
!74 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 57, atomRank: 1)
!75 = !DILocation(line: 14, column: 29, scope: !52, atomGroup: 58, atomRank: 2)
!76 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 61, atomRank: 2)
!77 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 61, atomRank: 1)
!78 = !DILocation(line: 14, column: 29, scope: !52, atomGroup: 62, atomRank: 2)
!79 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 65, atomRank: 2)
!80 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 65, atomRank: 1)
!81 = !DILocation(line: 14, column: 29, scope: !52, atomGroup: 66, atomRank: 2)
!82 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 69, atomRank: 2)
!83 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 69, atomRank: 1)
!84 = !DILocation(line: 14, column: 29, scope: !52, atomGroup: 70, atomRank: 2)
!85 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 73, atomRank: 2)
!86 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 73, atomRank: 1)
!87 = !DILocation(line: 14, column: 29, scope: !52, atomGroup: 74, atomRank: 2)
!88 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 77, atomRank: 2)
!89 = !DILocation(line: 15, column: 18, scope: !52, atomGroup: 77, atomRank: 1)
!90 = !DILocation(line: 14, column: 29, scope: !52, atomGroup: 78, atomRank: 2)
!91 = !DILocation(line: 14, column: 5, scope: !52, atomGroup: 80, atomRank: 1)
!92 = distinct !{!92, !56, !93, !51}
!93 = !DILocation(line: 15, column: 36, scope: !52)
!94 = distinct !DISubprogram(name: "find", scope: !1, file: !1, line: 19, type: !14, scopeLine: 19, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!95 = !DILocation(line: 20, column: 23, scope: !94, atomGroup: 15, atomRank: 1)
!96 = !DILocation(line: 20, column: 5, scope: !94, atomGroup: 16, atomRank: 1)
!97 = !DILocation(line: 20, column: 23, scope: !94, atomGroup: 2, atomRank: 1)
!98 = !DILocation(line: 20, column: 5, scope: !94)
!99 = !DILocation(line: 21, column: 13, scope: !94)
!100 = !{!11, !11, i64 0}
!101 = !DILocation(line: 21, column: 18, scope: !94, atomGroup: 4, atomRank: 2)
!102 = !DILocation(line: 21, column: 18, scope: !94, atomGroup: 4, atomRank: 1)
!103 = !DILocation(line: 20, column: 29, scope: !94, atomGroup: 6, atomRank: 2)
!104 = !DILocation(line: 20, column: 5, scope: !94, atomGroup: 3, atomRank: 1)
!105 = distinct !{!105, !98, !106, !51}
!106 = !DILocation(line: 21, column: 31, scope: !94)
!107 = !DILocation(line: 23, column: 1, scope: !94, atomGroup: 9, atomRank: 1)
