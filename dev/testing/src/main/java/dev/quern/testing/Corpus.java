package dev.quern.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Other projects' kernels, as {@code scripts/corpus} unpacks them. */
public final class Corpus {
    public static final String DARKTABLE = "darktable";
    public static final String HASHCAT = "hashcat-data";
    public static final String SILX = "python3-silx";

    /** A line of a list in {@code tests/corpus}, with its paths made absolute. */
    public record Entry(String name, List<Path> files, List<String> options) {
        @Override
        public String toString() {
            return name;
        }
    }

    private Corpus() {}

    /** A package's folder. If it is not there, see {@link Prerequisites#missing}. */
    public static Path folder(String debianPackage) {
        String corpus = System.getenv().getOrDefault("QUERN_CORPUS", ".cache/corpus");
        Path folder = Checkout.ROOT.resolve(corpus).resolve(debianPackage);
        if (!Files.isDirectory(folder)) throw Prerequisites.missing(folder.toString());
        return folder;
    }

    /** The programs of these packages, in the order of their lists. */
    public static List<Entry> programs(String... debianPackages) {
        var entries = new ArrayList<Entry>();
        for (String name : debianPackages) {
            Path folder = folder(name);
            for (List<String> row : rows(name)) {
                List<Path> files = words(row.get(1)).map(folder::resolve).toList();
                List<String> options = words(row.get(2)).map(w -> anchor(w, folder)).toList();
                entries.add(new Entry(name + "/" + row.getFirst(), files, options));
            }
        }
        return entries;
    }

    /** The piglit files that a strict, bounds-checked runner must pass, in order. */
    public static List<Path> soundPiglitFiles() {
        List<String> unsound = rows("piglit-unsound").stream().map(List::getFirst).toList();
        try (Stream<Path> tree = Files.walk(folder("piglit"))) {
            return tree.filter(f -> f.toString().matches(".*\\.(cl|program_test)"))
                    .filter(file -> unsound.stream().noneMatch(file::endsWith))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same {@code count} items on every run, or all of them with {@code -Dquern.full=true}. */
    public static <T> List<T> sample(List<T> items, int count) {
        if (Prerequisites.FULL || items.size() <= count) return items;
        var shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, new Random(1));
        return items.stream().filter(shuffled.subList(0, count)::contains).toList();
    }

    private static String anchor(String option, Path folder) {
        return option.startsWith("-I") ? "-I" + folder.resolve(option.substring(2)) : option;
    }

    private static List<List<String>> rows(String list) {
        try (Stream<String> lines =
                Files.lines(Checkout.ROOT.resolve("tests/corpus/" + list + ".tsv"))) {
            return lines.map(line -> List.of(line.split("\t", -1))).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty());
    }

    /**
     * The sound piglit files, less one that wants tanpi(2.234567) within 6 ulp of a value that is
     * itself 5.98 ulp from that of the float it passes. Without a fused multiply-add, Quern's is
     * 1.1 ulp to the other side.
     */
    public static List<Path> soundPiglitFilesWithoutFma() throws IOException {
        return soundPiglitFiles().stream()
                .filter(file -> !file.endsWith("builtin-float-tanpi-1.0.generated.cl"))
                .toList();
    }
}
