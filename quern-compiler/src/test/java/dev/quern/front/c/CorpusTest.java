package dev.quern.front.c;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.quern.compiler.Compiler;
import dev.quern.ir.Module;
import dev.quern.ir.verify.Verifier;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Corpus;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Other projects' programs compile to valid IR. */
class CorpusTest {
    static List<Corpus.Entry> programs() {
        var programs =
                new ArrayList<>(Corpus.sample(Corpus.programs(Corpus.DARKTABLE, Corpus.SILX), 16));
        programs.addAll(Corpus.sample(Corpus.programs(Corpus.HASHCAT), 2));
        return programs;
    }

    @ParameterizedTest
    @MethodSource("programs")
    void compiles(Corpus.Entry program) throws IOException {
        var sources = new ArrayList<Source>();
        for (Path file : program.files()) sources.add(Source.read(file));
        Module module =
                new Compiler(Features.ALL)
                        .compile(
                                sources,
                                BuildOptions.parse(program.options()),
                                IncludeResolver.files())
                        .module();
        Verifier.require(module);
        assertFalse(module.kernels().isEmpty());
    }
}
