package dev.quern.transform.scalar.rules;

import static dev.quern.transform.PassAssertions.assertPass;

import dev.quern.transform.scalar.Simplify;

import org.junit.jupiter.api.Test;

/** The rules, group by group. Each body ends by passing its results to a function. */
class RulesTest {
    private static void assertRules(String parameters, String body) {
        assertPass(
                new Simplify(),
                "declare void @use(...)\ndefine void @f(%s) {\n%s ret void\n}"
                        .formatted(parameters, body.replace("use(", "call void (...) @use(")));
    }

    @Test
    void sumsCancelAndConstantsMerge() {
        assertRules(
                "i32 %x, i32 %y",
                """
                - %sum = add i32 %x, %y
                - %back = sub i32 %sum, %y
                - %a = add nsw i32 3, %x
                - %b = sub nsw i32 %a, 10
                + %b = add nsw i32 %x, -7
                - %c = add nsw i32 %y, 2147483647
                - %d = add nsw i32 %c, 1
                + %d = add i32 %y, -2147483648
                - use(i32 %back, i32 %b, i32 %d)
                + use(i32 %x, i32 %b, i32 %d)
                """);
    }

    @Test
    void anUnsignedDivisionByAShiftedOneNeedsNoDivider() {
        assertRules(
                "i32 %x, i32 %n",
                """
                  %d = shl i32 1, %n
                - %q = udiv i32 %x, %d
                - %r = urem i32 %x, %d
                + %q = lshr i32 %x, %n
                + %0 = add i32 %d, -1
                + %r = and i32 %x, %0
                  %s = sdiv i32 %x, %d
                  use(i32 %q, i32 %r, i32 %s)
                """);
    }

    @Test
    void onlyUnsignedQuotientsBecomeShifts() {
        assertRules(
                "i32 %x",
                """
                - %u = udiv i32 %x, 8
                + %u = lshr i32 %x, 3
                  %s = sdiv i32 %x, 8
                - %r = srem i32 %u, 4
                + %r = and i32 %u, 3
                - %byZero = sdiv i32 %x, 0
                - use(i32 %s, i32 %r, i32 %byZero)
                + use(i32 %s, i32 %r, i32 %x)
                """);
    }

    @Test
    void shiftsMergeAndMasksThatKeepEverythingGo() {
        assertRules(
                "i32 %x, i8 %byte",
                """
                - %a = shl i32 %x, 20
                - %gone = shl i32 %a, 12
                - %low = lshr i32 %a, 20
                + %low = and i32 %x, 4095
                  %wide = zext i8 %byte to i32
                - %masked = and i32 %wide, 255
                - use(i32 %gone, i32 %low, i32 %masked)
                + use(i32 0, i32 %low, i32 %wide)
                """);
    }

    @Test
    void aVariableRotationNeedsAnOr() {
        assertRules(
                "i32 %x, i32 %n",
                """
                  %minus = sub i32 32, %n
                  %left = and i32 %n, 31
                  %right = and i32 %minus, 31
                  %up = shl i32 %x, %left
                  %down = lshr i32 %x, %right
                - %or = or i32 %up, %down
                + %or = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
                  %xor = xor i32 %up, %down
                  use(i32 %or, i32 %xor)
                """);
    }

    @Test
    void comparisonsUseRangesAndTruthValues() {
        assertRules(
                "i8 %byte, i1 %p, i32 %x",
                """
                  %wide = zext i8 %byte to i32
                - %always = icmp slt i32 %wide, 256
                  %maybe = icmp slt i32 %wide, 255
                - %int = zext i1 %p to i32
                - %again = icmp ne i32 %int, 0
                - %less = icmp slt i32 %x, 5
                - %not = xor i1 %less, true
                + %not = icmp sge i32 %x, 5
                - use(i1 %always, i1 %maybe, i1 %again, i1 %not)
                + use(i1 true, i1 %maybe, i1 %p, i1 %not)
                """);
    }

    @Test
    void floatIdentitiesWaitForTheirFreedoms() {
        assertRules(
                "float %x",
                """
                  %strictSum = fadd float %x, 0.0
                - %sum = fadd nsz float %x, 0.0
                - %exact = fadd float %x, -0.0
                  %strictDifference = fsub nnan float %x, %x
                - %difference = fsub nnan ninf float %x, %x
                  %strictProduct = fmul nnan ninf float %x, 0.0
                - %product = fmul nnan ninf nsz float %x, 0.0
                  use(float %strictSum, float %strictDifference, float %strictProduct)
                - use(float %sum, float %exact, float %difference, float %product)
                + use(float %x, float %x, float 0.0, float 0.0)
                """);
    }

    @Test
    void aQuotientBecomesAProductIfThatIsExactOrAllowed() {
        assertRules(
                "double %x",
                """
                - %exact = fdiv double %x, 4.0
                + %exact = fmul double %x, 0.25
                  %strict = fdiv double %x, 5.0
                - %allowed = fdiv arcp double %x, 5.0
                + %allowed = fmul arcp double %x, 0.2
                  use(double %exact, double %strict, double %allowed)
                """);
    }

    @Test
    void arithmeticThatIsWidenedForNothingStaysNarrow() {
        assertRules(
                "float %x",
                """
                  %wide = fpext float %x to double
                - %half = fmul double %wide, 0.5
                - %a = fptrunc double %half to float
                + %a = fmul float %x, 0.5
                  %tenth = fmul double %wide, 0.1
                  %b = fptrunc double %tenth to float
                  use(float %a, float %b)
                """);
    }

    @Test
    void selectsBecomeExtremesButNotPastANaN() {
        assertRules(
                "i32 %i, i32 %j, float %x, float %y",
                """
                - %less = icmp ult i32 %i, %j
                - %max = select i1 %less, i32 %j, i32 %i
                + %max = call i32 @llvm.umax.i32(i32 %j, i32 %i)
                  %below = fcmp olt float %x, %y
                  %strict = select i1 %below, float %x, float %y
                - %fast = fcmp nnan nsz olt float %x, %y
                - %min = select i1 %fast, float %x, float %y
                + %min = call nnan nsz float @llvm.minnum.f32(float %x, float %y)
                  use(i32 %max, float %strict, float %min)
                """);
    }

    @Test
    void castsCancelOnlyIfNoBitIsLost() {
        assertRules(
                "i16 %s, i32 %x",
                """
                - %wide = sext i16 %s to i64
                - %int = trunc i64 %wide to i32
                + %int = sext i16 %s to i32
                  %low = trunc i32 %x to i8
                  %lossy = zext i8 %low to i32
                  use(i32 %int, i32 %lossy)
                """);
    }

    @Test
    void lanesAreFollowedThroughInsertsAndShuffles() {
        assertRules(
                "<2 x float> %v, float %x",
                """
                - %put = insertelement <2 x float> %v, float %x, i32 0
                - %swap = shufflevector <2 x float> %put, <2 x float> undef, <2 x i32> <i32 1, i32 0>
                - %first = extractelement <2 x float> %swap, i32 0
                + %first = extractelement <2 x float> %v, i32 1
                - %second = extractelement <2 x float> %swap, i32 1
                - use(float %first, float %second)
                + use(float %first, float %x)
                """);
    }

    @Test
    void accessesUseTheAddressSpaceThatTheirPointerCameFrom() {
        assertRules(
                "ptr addrspace(1) %p",
                """
                - %generic = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
                - %a = getelementptr i8, ptr addrspace(4) %generic, i64 4
                - %b = getelementptr i8, ptr addrspace(4) %a, i64 8
                - store i32 1, ptr addrspace(4) %b, align 4
                + %b = getelementptr i8, ptr addrspace(1) %p, i64 12
                + %leftForDeadCode = addrspacecast ptr addrspace(1) %b to ptr addrspace(4)
                + store i32 1, ptr addrspace(1) %b, align 4
                """);
    }

    @Test
    void aConstantTableIsReadOnlyWithinItsBounds() {
        assertPass(
                new Simplify(),
                """
                  @table = addrspace(2) constant [2 x i32] [i32 7, i32 9], align 4
                  define i32 @f() {
                -   %second = getelementptr i8, ptr addrspace(2) @table, i64 4
                -   %in = load i32, ptr addrspace(2) %second, align 4
                    %third = getelementptr i8, ptr addrspace(2) @table, i64 8
                    %out = load i32, ptr addrspace(2) %third, align 4
                -   %sum = add i32 %out, %in
                +   %sum = add i32 %out, 9
                    ret i32 %sum
                  }
                """);
    }

    @Test
    void constantsPassThroughFoldedBranches() {
        assertPass(
                new Simplify(),
                """
                  define i32 @f(i32 %x) {
                  entry:
                -   %p = icmp sgt i32 2, 1
                -   br i1 %p, label %join, label %other
                - other:
                    br label %join
                  join:
                -   %v = phi i32 [ 5, %entry ], [ %x, %other ]
                -   %w = mul i32 %v, %v
                -   ret i32 %w
                +   ret i32 25
                  }
                """);
    }
}
