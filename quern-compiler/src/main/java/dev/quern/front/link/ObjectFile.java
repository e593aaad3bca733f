package dev.quern.front.link;

import dev.quern.ir.Linkage;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.text.IrReader;
import dev.quern.options.Flag;
import dev.quern.source.BuildException;
import dev.quern.source.ObjectContainer;
import dev.quern.source.Source;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A separately compiled module, and its text: the IR's, after comments that give linkage.
 *
 * @param roundsCorrectly whether it was compiled with {@link Flag#CORRECTLY_ROUNDED_DIVIDE_SQRT},
 *     which takes effect only after linking
 */
public record ObjectFile(String name, Module module, boolean roundsCorrectly) {
    private static final String LINKAGE = "; linkage ";
    private static final String ROUNDS_CORRECTLY = "; correctly rounded divide and sqrt";

    public ObjectFile(String name, Module module) {
        this(name, module, false);
    }

    /**
     * Reads an object.
     *
     * @throws BuildException if it is damaged
     */
    public static ObjectFile read(Source source) {
        Module module = IrReader.read(source);
        List<String> lines = source.text().lines().takeWhile(line -> line.startsWith(";")).toList();
        for (String line : lines) {
            if (!line.startsWith(LINKAGE)) continue;
            String[] words = line.substring(LINKAGE.length()).split(" ", -1);
            Optional<Linkage.Kind> kind =
                    Stream.of(Linkage.Kind.values())
                            .filter(k -> k.name().equals(words[0]))
                            .findAny();
            if (kind.isEmpty() || words.length != 3) {
                throw new BuildException(source.name() + " is damaged, at '" + line + "'");
            }
            module.linkage().put(words[1], new Linkage(kind.get(), words[2]));
        }
        return new ObjectFile(source.name(), module, lines.contains(ROUNDS_CORRECTLY));
    }

    /** The contents of its file. */
    public byte[] bytes() {
        return ObjectContainer.pack(text());
    }

    public String text() {
        var text = new StringBuilder(ObjectContainer.HEADING);
        for (var entry : module.linkage().entrySet()) {
            Linkage linkage = entry.getValue();
            text.append(
                    LINKAGE
                            + linkage.kind()
                            + " "
                            + entry.getKey()
                            + " "
                            + linkage.symbol()
                            + "\n");
        }
        if (roundsCorrectly) text.append(ROUNDS_CORRECTLY).append('\n');
        return text.append(IrPrinter.print(module)).toString();
    }
}
