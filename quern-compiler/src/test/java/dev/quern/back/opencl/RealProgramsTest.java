package dev.quern.back.opencl;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.quern.testing.Corpus;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

class RealProgramsTest {
    @TempDir Path folder;

    @TestFactory
    Stream<DynamicTest> intelsGpuCompilerBuildsThem() {
        return Corpus.sample(Corpus.programs(Corpus.DARKTABLE, Corpus.SILX), 6).stream()
                .map(program ->
                        dynamicTest(
                                program.name(),
                                () -> Modules.buildForGpu(compile(program), folder)));
    }

    @TestFactory
    Stream<DynamicTest> hashcatsAreValid() {
        return Corpus.sample(Corpus.programs(Corpus.HASHCAT), 1).stream()
                .map(program ->
                        dynamicTest(program.name(), () -> Modules.validated(compile(program))));
    }

    private static byte[] compile(Corpus.Entry program) throws IOException {
        return Modules.compile(program.files(), program.options());
    }
}
