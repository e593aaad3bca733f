package dev.quern.link;

import dev.quern.ir.Linkage;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.text.IrReader;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Source;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A separately compiled module, and its file: the IR's text, after comments that give linkage. */
public record ObjectFile(String name, Module module) {
    private static final String HEADING = "; Quern object\n";
    private static final String LINKAGE = "; linkage ";

    /** Whether a text is what {@link #text} gives. */
    public static boolean isObject(Source source) {
        return source.text().startsWith(HEADING);
    }

    /**
     * Reads an object.
     *
     * @throws BuildException if it is damaged
     */
    public static ObjectFile read(Source source) {
        Module module = IrReader.read(source);
        List<String> lines =
                source.text().lines().skip(1).takeWhile(line -> line.startsWith(LINKAGE)).toList();
        for (String line : lines) {
            String[] words = line.substring(LINKAGE.length()).split(" ", -1);
            Optional<Linkage.Kind> kind =
                    Stream.of(Linkage.Kind.values())
                            .filter(k -> k.name().equals(words[0]))
                            .findAny();
            if (kind.isEmpty() || words.length != 3) {
                throw new BuildException(
                        Diagnostic.error(null, source.name() + " is damaged, at '" + line + "'"));
            }
            module.linkage().put(words[1], new Linkage(kind.get(), words[2]));
        }
        return new ObjectFile(source.name(), module);
    }

    public String text() {
        var text = new StringBuilder(HEADING);
        module.linkage()
                .forEach((symbol, linkage) ->
                        text.append(
                                "%s%s %s %s\n"
                                        .formatted(
                                                LINKAGE,
                                                linkage.kind(),
                                                symbol,
                                                linkage.symbol())));
        return text.append(IrPrinter.print(module)).toString();
    }
}
