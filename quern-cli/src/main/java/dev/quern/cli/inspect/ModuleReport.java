package dev.quern.cli.inspect;

import com.grack.nanojson.JsonWriter;

import dev.quern.cli.data.DataException;
import dev.quern.source.BuildException;
import dev.quern.spirv.reflect.Entry;
import dev.quern.spirv.reflect.Field;
import dev.quern.spirv.reflect.Reflection;
import dev.quern.spirv.reflect.ReflectionOp;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What a Vulkan SPIR-V module's reflection says, as text or as JSON. */
public final class ModuleReport {
    private static final List<Field> SHOWN_FIRST =
            List.of(Field.KERNEL, Field.ORDINAL, Field.NAME, Field.TYPE_NAME);

    private final Reflection reflection;
    private final List<String> kernels;
    private final Map<String, List<Entry>> byKernel = new HashMap<>();
    private final List<Entry> shared = new ArrayList<>();

    /** A report on these of the module's kernels. */
    public ModuleReport(Reflection reflection, List<String> kernels) {
        this.reflection = reflection;
        this.kernels = kernels;
        for (Entry entry : reflection.entries()) {
            if (!entry.has(Field.KERNEL)) shared.add(entry);
            else
                byKernel.computeIfAbsent(entry.text(Field.KERNEL), _ -> new ArrayList<>())
                        .add(entry);
        }
    }

    /** Reads a module's file, and names it in any error. */
    public static Reflection read(Path file) throws IOException {
        if (Files.isDirectory(file)) throw new DataException("is a directory").in(file);
        try {
            return Reflection.read(Files.readAllBytes(file));
        } catch (BuildException e) {
            throw new DataException(e.diagnostics().getFirst().message()).in(file);
        }
    }

    private List<Entry> entriesOf(String kernel, boolean arguments) {
        return byKernel.getOrDefault(kernel, List.of()).stream()
                .filter(entry ->
                        entry.op() != ReflectionOp.KERNEL && entry.op().isArgument() == arguments)
                .sorted(
                        Comparator.comparing(
                                entry -> entry.numbers().getOrDefault(Field.ORDINAL, -1L)))
                .toList();
    }

    public String text() {
        var text = new StringBuilder("SPIR-V " + reflection.version() + "\n");
        if (reflection.entries().isEmpty()) text.append("no reflection\n");
        for (Entry entry : shared) text.append("  ").append(line(entry)).append('\n');
        for (String kernel : kernels) {
            text.append("\nkernel ").append(kernel).append('\n');
            for (Entry entry : entriesOf(kernel, true)) {
                String declaration =
                        (entry.text(Field.TYPE_NAME) + " " + entry.text(Field.NAME)).strip();
                text.append(
                        "  %s %s: %s\n"
                                .formatted(entry.number(Field.ORDINAL), declaration, line(entry)));
            }
            for (Entry entry : entriesOf(kernel, false))
                text.append("  ").append(line(entry)).append('\n');
        }
        return text.toString();
    }

    private static String line(Entry entry) {
        var line = new StringJoiner(", ").add(kind(entry).replace('_', ' '));
        fields(entry)
                .forEach((field, value) -> {
                    if (entry.op().isArgument() && SHOWN_FIRST.contains(field)) return;
                    // JSON's quoting keeps a format's line breaks out of the report.
                    line.add(field.label().replace('_', ' ') + " " + JsonWriter.string(value));
                });
        return line.toString();
    }

    private static String kind(Entry entry) {
        return entry.op().label().replaceFirst("^argument_", "");
    }

    /** An entry's fields, with data given by its size. */
    private static Map<Field, Object> fields(Entry entry) {
        var fields = new EnumMap<Field, Object>(Field.class);
        fields.putAll(entry.texts());
        fields.putAll(entry.numbers());
        fields.remove(Field.KERNEL);
        if (fields.remove(Field.DATA) != null)
            fields.put(Field.BUFFER_SIZE, entry.text(Field.DATA).length() / 2);
        if (entry.op() == ReflectionOp.PRINTF_INFO)
            fields.put(Field.ARGUMENT_SIZES, entry.argumentSizes());
        return fields;
    }

    public Map<String, Object> json() {
        var json = new LinkedHashMap<String, Object>();
        json.put("spirv", reflection.version());
        json.put("capabilities", reflection.capabilities());
        json.put("module", json(shared));
        json.put("kernels", kernels.stream().map(this::json).toList());
        return json;
    }

    private Map<String, Object> json(String kernel) {
        var json = new LinkedHashMap<String, Object>();
        json.put("name", kernel);
        json.put("arguments", json(entriesOf(kernel, true)));
        json.put("properties", json(entriesOf(kernel, false)));
        return json;
    }

    private static List<Map<String, Object>> json(List<Entry> entries) {
        var all = new ArrayList<Map<String, Object>>();
        for (Entry entry : entries) {
            var json = new LinkedHashMap<String, Object>(Map.of("kind", kind(entry)));
            fields(entry).forEach((field, value) -> json.put(field.label(), value));
            all.add(json);
        }
        return all;
    }
}
