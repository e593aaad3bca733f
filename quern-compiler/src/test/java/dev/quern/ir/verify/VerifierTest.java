package dev.quern.ir.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.ir.text.IrReader;
import dev.quern.source.BuildException;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

class VerifierTest {
    private static List<String> violations(String text) {
        return assertThrows(BuildException.class, () -> IrReader.read(Source.of("a.ll", text)))
                .diagnostics()
                .stream()
                .map(error -> error.line() + ": " + error.message().replace("in @f: this ", ""))
                .toList();
    }

    @Test
    void reportsEveryFaultOfStructure() {
        assertEquals(
                List.of(
                                "5: alloca is not in the entry block",
                                "6: phi is not at the start of its block",
                                "10: phi has an input from join that matches no predecessor",
                                "10: phi has no input from entry",
                                "12: br leads to the entry block",
                                "11: add uses %p (phi), which does not dominate it")
                        .stream()
                        .sorted()
                        .toList(),
                violations(
                                """
                                define void @f(i1 %c) {
                                entry:
                                  br i1 %c, label %side, label %join
                                side:
                                  %a = alloca i32
                                  %p = phi i32 [ 0, %entry ]
                                  br label %join

                                join:
                                  %q = phi i32 [ %p, %side ], [ 1, %join ]
                                  %r = add i32 %p, 1
                                  br label %entry
                                }
                                """)
                        .stream()
                        .sorted()
                        .toList());
    }

    @Test
    void aBlockEndsInExactlyOneTerminator() {
        assertEquals(
                List.of(
                        "3: fence leaves block b0 without a terminator",
                        "2: ret is not at the end of its block"),
                violations("define void @f() {\nret void\nfence seq_cst\n}"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    %a = fadd i32 %x, %x                         | fadd cannot take (i32, i32) and give i32
                    %a = zext i32 %x to i8                       | zext cannot take (i32) and give i8
                    %a = bitcast i32 %x to double                | bitcast cannot take (i32) and give double
                    %a = select i32 %x, i32 %x, i32 %x           | select cannot take (i32, i32, i32) and give i32
                    %a = load i32, i32 %x                        | load cannot take (i32) and give i32
                    %a = add i32 %a, 1                           | add uses %a (add), which does not dominate it
                    %a = call i64 @quern.global_id(i32 %x)       | quern.global_id cannot take (i32) and give i64
                    %a = call i32 @llvm.smin.i32(i32 %x)         | llvm.smin has 1 operands, not 2
                    call void @g(i32 %x)                         | call cannot take (i32) and give void for @g
                    """)
    void checksOperands(String line, String message) {
        assertEquals(
                List.of("2: " + message),
                violations(
                        "define void @f(i32 %x) {\n"
                                + line
                                + "\nret void\n}\ndeclare void @g(i8)"));
    }

    @Test
    void aViolationNamesItsFunctionAndSourceLine() {
        Function fn = new Module(64).addFunction("f", Type.I32, List.of(Type.I32));
        var b = new Builder(fn.addBlock());
        b.setLocation(new Location("k.cl", 7, 3));
        Inst sum = b.add(fn.param(0), fn.param(0));
        sum.setName("sum");
        b.ret(sum).setName("end");
        assertEquals(List.of(), Verifier.verify(fn));
        sum.erase();
        assertEquals(
                "k.cl:7:3: in @f: %end (ret) uses %sum (add), which was deleted or belongs elsewhere",
                Verifier.verify(fn).getFirst().toString());
    }
}
