package dev.quern.cli;

import dev.quern.abi.ScalarType;
import dev.quern.cli.data.Npy;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.data.RawFiles;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.Syntax;
import dev.quern.cli.syntax.UsageException;
import dev.quern.runtime.picture.PictureWriter;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What {@code --print} and {@code --save} ask for. Requests are checked before the launch. */
final class Results {
    private static final String NPY = ".npy";
    private static final String RAW = ".raw";

    private record Save(String name, Path file, String ending) {}

    private final Bindings bindings;
    private final List<String> printed;
    private final List<Save> saves = new ArrayList<>();
    private final Map<String, Binding.Snapshot> snapshots = new HashMap<>();

    /** The two options. */
    record Options(Option printed, Option saved) {
        Options(Syntax syntax) {
            this(
                    syntax.value("--print", "NAME", "Print an argument afterwards."),
                    syntax.value(
                            "--save",
                            "NAME=FILE",
                            "Save an argument afterwards, as .npy, .png, .tif, .raw or .bin."));
        }

        Results of(Bindings bindings) {
            return new Results(bindings, printed.items(), saved.texts());
        }
    }

    Results(Bindings bindings, List<String> printed, List<String> saved) {
        this.bindings = bindings;
        this.printed = printed;
        for (String name : printed) bindings.data(name);
        for (String request : saved) saves.add(parse(request));
    }

    private Save parse(String request) {
        int equals = request.indexOf('=');
        if (equals < 0) throw new UsageException("--save takes NAME=FILE, not '" + request + "'");
        String name = request.substring(0, equals);
        int pages = bindings.data(name).pages();
        Path raw = RawFiles.path(request.substring(equals + 1));
        if (raw != null) {
            OutputFiles.requireWritable(raw);
            return new Save(name, raw, RAW);
        }
        Path file = Path.of(request.substring(equals + 1));
        var formats = new ArrayList<String>(pages == 0 ? List.of() : PictureWriter.endings(pages));
        formats.add(NPY);
        for (String ending : formats) {
            if (!request.toLowerCase(Locale.ROOT).endsWith(ending)) continue;
            OutputFiles.requireWritable(file);
            return new Save(name, file, ending);
        }
        throw new UsageException(
                "'"
                        + name
                        + "' is saved in a "
                        + String.join(" or ", formats)
                        + " file, not '"
                        + file
                        + "'; for its bytes alone, give "
                        + RawFiles.FORMS);
    }

    /** Copies the arguments that were asked for, so that later launches do not change them. */
    void capture() {
        for (String name : printed) snapshot(name);
        for (Save save : saves) snapshot(save.name());
    }

    private Binding.Snapshot snapshot(String name) {
        return snapshots.computeIfAbsent(name, _ -> bindings.data(name).read());
    }

    void save() throws IOException {
        try (var files = new OutputFiles()) {
            for (Save save : saves) files.add(save.file(), out -> write(save, out));
            files.commit();
        }
    }

    private void write(Save save, OutputStream out) throws IOException {
        Binding.Snapshot contents = snapshot(save.name());
        if (save.ending().equals(NPY)) Npy.write(contents.toNpy(), out);
        else if (save.ending().equals(RAW)) RawFiles.write(contents.data().bytes(), out);
        else contents.toPicture().write(save.ending(), bindings.hasDeepInput(), out);
    }

    void print(PrintWriter out) {
        for (String name : printed)
            out.println(name + " = " + snapshot(name).values(Numbers::format));
    }

    /** The printed arguments by name, ready to be written as JSON. */
    Map<String, Object> toJson() {
        var values = new LinkedHashMap<String, Object>();
        for (String name : printed) values.put(name, snapshot(name).values(Results::jsonScalar));
        return values;
    }

    /** JSON has no number for nan and inf, so those are strings. */
    private static Object jsonScalar(long bits, ScalarType type) {
        if (!type.isFloat()) return Numbers.toInteger(bits, type);
        String text = Numbers.format(bits, type);
        return Double.isFinite(Numbers.toDouble(bits, type)) ? Double.valueOf(text) : text;
    }
}
