package dev.quern.front.c;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.compiler.Compiler;
import dev.quern.ir.text.IrPrinter;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** A program gives the same IR, with the same lines and columns, however an editor saved it. */
class SourceFilesTest {
    private static final String HEADER =
            """
            // Größe © café
            #define TWICE(x) \\
                (2 * (x))
            """;
    private static final String MAIN =
            """
            #include "my header.h"
            /* é */ kernel void k(global int *p) { // ü
                *p = TWICE(*p) + __LINE__;
            } // end
            """;

    @TempDir Path folder;

    private String compile(UnaryOperator<String> edit, Charset charset) throws IOException {
        Path directory = Files.createDirectories(folder.resolve("with spaces"));
        Files.writeString(directory.resolve("my header.h"), edit.apply(HEADER), charset);
        Path main = Files.writeString(directory.resolve("my kernel.cl"), edit.apply(MAIN), charset);
        return IrPrinter.print(
                new Compiler(Features.ALL)
                        .compile(
                                List.of(Source.read(main)),
                                BuildOptions.parse("-Werror"),
                                IncludeResolver.files())
                        .module());
    }

    @Test
    void lineEndsMarksAndEncodingsChangeNothing() throws IOException {
        String clean = compile(text -> text, UTF_8);
        assertEquals(clean, compile(text -> text.replace("\n", "\r\n"), UTF_8));
        assertEquals(clean, compile(text -> text.replace("\n", "\r"), UTF_8));
        assertEquals(clean, compile(text -> text.replace("\n", " \t\n"), UTF_8));
        assertEquals(clean, compile(text -> "\uFEFF" + text, UTF_8));
        assertEquals(clean, compile(String::stripTrailing, UTF_8));
        assertEquals(clean, compile(text -> text, ISO_8859_1));
    }

    @Test
    void utf16IsNamed() {
        for (Charset charset : List.of(UTF_16, UTF_16LE)) {
            String log =
                    assertThrows(BuildException.class, () -> compile(text -> text, charset))
                            .getMessage();
            assertTrue(log.contains("is UTF-16"), log);
        }
    }

    @Test
    void latin1InAStringIsNamed() {
        String log =
                assertThrows(
                                BuildException.class,
                                () ->
                                        compile(
                                                text -> text.replace("__LINE__", "\"é\"[0]"),
                                                ISO_8859_1))
                        .getMessage();
        assertTrue(log.contains("not UTF-8"), log);
    }
}
