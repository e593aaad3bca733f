package dev.quern.ir.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.source.BuildException;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IrReaderTest {
    private static final String SAMPLE =
            """
            %struct.S = type { i8, [4 x float] }
            @g = addrspace(2) constant [2 x i8] c"a\\00", align 1
            define dso_local spir_func noundef float @f(ptr nocapture noundef %0, i32 noundef %1) #0 {
              tail call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %0) #1
              %3 = getelementptr inbounds %struct.S, ptr %0, i64 1, i32 1, i32 %1
              %4 = load float, ptr %3, align 4, !tbaa !0
              br label %5
            5:                                                ; preds = %2
              %6 = phi float [ %4, %2 ]
              ret float %6
            }
            attributes #0 = { noinline memory(argmem: read) "frame-pointer"="all" }
            !0 = !{!"float", null, i64 0}
            """;

    private static BuildException failure(String text) {
        return assertThrows(BuildException.class, () -> IrReader.read(Source.of("a.ll", text)));
    }

    @Test
    void readsClangsSpellingAndTurnsIndicesIntoBytes() {
        assertEquals(
                """
                define float @f(ptr %0, i32 %1) noinline {
                2:
                  %3 = getelementptr i8, ptr %0, i64 20
                  %4 = getelementptr i8, ptr %3, i64 4
                  %5 = sext i32 %1 to i64
                  %6 = mul nsw i64 %5, 4
                  %7 = getelementptr i8, ptr %4, i64 %6
                  %8 = load float, ptr %7, align 4
                  br label %9
                9:
                  %10 = phi float [ %8, %2 ]
                  ret float %10
                }
                """,
                IrPrinter.print(IrReader.read(Source.of("a.ll", SAMPLE)).function("f")));
    }

    @Test
    void readsFilesAsWindowsSavesThem() {
        assertEquals(
                IrPrinter.print(IrReader.read(Source.of("a.ll", SAMPLE))),
                IrPrinter.print(
                        IrReader.read(Source.of("a.ll", "\uFEFF" + SAMPLE.replace("\n", "\r\n")))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    %a = add i32 %x, %y                   | 2:18: error: no value is named %y
                    %a = add i64 %x, 1                    | 2:14: error: this has type i32, not i64
                    %x = add i32 1, 1                     | 2:1: error: %x is defined twice
                    %a = add i8 1, 256                    | 2:16: error: 256 does not fit i8
                    %a = load fp128, ptr null             | 2:1: error: the type fp128 is not supported
                    %a = fneg float 0.1                   | 2:17: error: this number is not exactly a float
                    %a = fred float 1.0, 1.0              | 2:6: error: 'fred' is not an instruction
                    %a = add {i8} undef, undef            | 2:1: error: the type { i8 } is not supported
                    %a = load i8, ptr null, align 3       | 2:31: error: an alignment must be a power of two
                    %a = extractvalue {i8} undef, 1       | 2:31: error: this index picks no element or field
                    br label %gone                        | 2:10: error: no block is named %gone
                    call void @g()                        | 2:11: error: no function is named @g
                    call void null()                      | 2:11: error: a call through a pointer is not supported
                    call void @f(i32 1)                   | 2:1: error: in @f: this call is recursive
                    %a = store i8 0, ptr null             | 2:1: error: this gives no value to name
                    """)
    void errorsPointAtTheFault(String line, String message) {
        BuildException failure = failure("define void @f(i32 %x) {\n" + line + "\nret void\n}\n");
        assertEquals("a.ll:" + message, failure.diagnostics().getFirst().toString());
        assertTrue(failure.getMessage().contains("^"));
    }

    @Test
    void everyCutOrGapInAFileGivesAModuleOrADiagnostic() {
        int refused = 0;
        for (int i = 0; i < SAMPLE.length(); i++) {
            for (String rest : new String[] {"", SAMPLE.substring(i + 1)}) {
                try {
                    IrReader.read(Source.of("a.ll", SAMPLE.substring(0, i) + rest));
                } catch (BuildException e) {
                    assertTrue(e.diagnostics().getFirst().line() > 0);
                    refused++;
                }
            }
        }
        assertTrue(refused > SAMPLE.length() / 2);
    }

    @Test
    void refusesWhatIsPastItsLimits() {
        for (String type : new String[] {"i1025", "<1025 x i8>", "[1000000000 x [1000 x i8]]"}) {
            assertTrue(
                    failure("declare void @f(" + type + ")")
                            .getMessage()
                            .contains("is not supported"),
                    type);
        }
        String data = "@g = global { [300000000 x i8], i8 } { [300000000 x i8] undef, i8 1 }";
        assertTrue(failure(data).getMessage().contains("initial data past"));
    }

    @Test
    void refusesEndlessNesting() {
        assertTrue(
                failure("%t = type { %t }\n@g = global %t undef").getMessage().contains("nested"));
        assertTrue(failure("!0 = " + "!{".repeat(100_000)).getMessage().contains("nested"));
    }
}
