package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.quern.testing.Corpus;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Real programs build unchanged. */
class CorpusTest {
    @TestFactory
    Stream<DynamicTest> checkAcceptsEveryProgram() throws IOException {
        List<Corpus.Entry> programs =
                Corpus.programs(Corpus.DARKTABLE, Corpus.SILX, Corpus.HASHCAT);
        assertEquals(75, programs.size());
        return programs.stream().map(entry -> dynamicTest(entry.name(), () -> check(entry)));
    }

    private static void check(Corpus.Entry entry) {
        var words = new ArrayList<Object>(List.of("check"));
        words.addAll(entry.files());
        words.addAll(entry.options());
        assertEquals("", Invocation.quern(words.toArray()).output());
    }
}
