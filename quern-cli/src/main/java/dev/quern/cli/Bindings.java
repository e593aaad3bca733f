package dev.quern.cli;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.Parameter;
import dev.quern.cli.data.BufferData;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.ImageText;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.data.SamplerText;
import dev.quern.cli.data.SharedArguments;
import dev.quern.cli.data.ValueReader;
import dev.quern.cli.range.Givens;
import dev.quern.cli.range.Operand;
import dev.quern.cli.syntax.UsageException;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Local;
import dev.quern.runtime.Sampler;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A kernel's arguments, made from the {@code NAME=VALUE} words of a command line. */
final class Bindings {
    static final String LOCAL = "local:";
    private static final String BYTES = "bytes";

    private final Map<String, Binding> byName = new LinkedHashMap<>();

    /** Those in {@code made} are taken as they are, and their texts are not read. */
    Bindings(Kernel kernel, Map<String, String> texts, Map<String, Binding.Data> made)
            throws IOException {
        requireSameNames(kernel, texts);
        var shared = new SharedArguments(kernel.program().device());
        for (Parameter parameter : kernel.parameters()) {
            if (made.containsKey(parameter.name())) {
                byName.put(parameter.name(), made.get(parameter.name()));
                continue;
            }
            try {
                byName.put(
                        parameter.name(),
                        bind(parameter, texts.getOrDefault(parameter.name(), ""), kernel, shared));
            } catch (DataException | ArgumentException e) {
                String subject =
                        "argument '" + parameter.name() + "' (" + parameter.typeName() + ")";
                throw new DataException(String.valueOf(e.getMessage())).in(subject);
            }
        }
    }

    private static void requireSameNames(Kernel kernel, Map<String, String> texts) {
        List<String> names = kernel.parameters().stream().map(Parameter::name).toList();
        for (String name : texts.keySet()) {
            if (!names.contains(name))
                throw UsageException.unknown("parameter of " + kernel.name(), name, names);
        }
        var missing = new StringBuilder();
        for (Parameter parameter : kernel.parameters()) {
            if (texts.containsKey(parameter.name())) continue;
            missing.append(
                    "\n  %s (%s): %s"
                            .formatted(parameter.name(), parameter.typeName(), forms(parameter)));
        }
        if (missing.isEmpty()) return;
        throw new UsageException("kernel '" + kernel.name() + "' needs NAME=VALUE for:" + missing);
    }

    /** How a parameter's value is written. */
    private static String forms(Parameter parameter) {
        return switch (parameter.kind()) {
            case Parameter.ByValue(DataLayout.Numeric(var _, int lanes)) ->
                    lanes == 1 ? "a number" : lanes + " numbers joined by commas";
            case Parameter.ByValue _ -> "its fields in braces, as in '{1,2.5}'";
            case Parameter.Pointer pointer ->
                    pointer.space() == AddressSpace.LOCAL ? LOCAL + "N" : BufferBinding.FORMS;
            case Parameter.Image _ -> ImageText.FORMS;
            case Parameter.Sampler _ -> SamplerText.FORMS;
            case Parameter.Pipe pipe -> PipeBinding.forms(pipe);
        };
    }

    private Binding bind(Parameter parameter, String text, Kernel kernel, SharedArguments shared)
            throws IOException {
        if (text.startsWith(SharedArguments.SAME)) {
            String other = text.substring(SharedArguments.SAME.length());
            if (byName.get(other) instanceof Binding.Data data) return data;
            throw new DataException("no earlier buffer or image is named '" + other + "'");
        }
        Device device = kernel.program().device();
        return switch (parameter.kind()) {
            case Parameter.ByValue(DataLayout layout) ->
                    new Binding.Plain(ValueReader.value(text, layout));
            case Parameter.Pointer pointer when pointer.space() == AddressSpace.LOCAL ->
                    new Binding.Plain(local(text, BufferData.unit(pointer.element())));
            case Parameter.Pointer _ when text.equals("null") -> new Binding.Plain(null);
            case Parameter.Pointer pointer when text.startsWith(SharedArguments.PART) -> {
                SharedArguments.Part part = shared.part(text);
                yield new BufferBinding(
                        part.buffer(), BufferData.exactly(pointer.element(), part.bytes()), false);
            }
            case Parameter.Pointer pointer ->
                    BufferBinding.parse(
                            text, pointer.element(), parameter.name().hashCode(), device);
            case Parameter.Image image ->
                    ImageBinding.parse(
                            text, kernel, kernel.parameters().indexOf(parameter), image.shape());
            case Parameter.Pipe pipe ->
                    PipeBinding.parse(text, pipe, parameter.name().hashCode(), device);
            case Parameter.Sampler _ -> new Binding.Plain(new Sampler(SamplerText.parse(text)));
        };
    }

    private static Local local(String text, DataLayout element) {
        if (!text.startsWith(LOCAL))
            throw new DataException("local memory is local:N, for N elements");
        if (text.endsWith(BYTES)) {
            String count = text.substring(LOCAL.length(), text.length() - BYTES.length());
            return Local.bytes(Numbers.parseCount(count, Long.MAX_VALUE));
        }
        long most = Long.MAX_VALUE / element.size();
        long count =
                Numbers.product(
                        Numbers.parseSizes(text.substring(LOCAL.length()), most), most, text);
        return Local.bytes(count * element.size());
    }

    /** The arguments in the order of the parameters. */
    @Nullable Object[] values() {
        return byName.values().stream().<@Nullable Object>map(Binding::value).toArray();
    }

    /** The arguments that have contents, by name. */
    Map<String, Binding.Data> data() {
        var all = new LinkedHashMap<String, Binding.Data>();
        byName.forEach((name, binding) -> {
            if (binding instanceof Binding.Data data) all.put(name, data);
        });
        return all;
    }

    /** The argument that {@code --print} or {@code --save} names. */
    Binding.Data data(String name) {
        Binding binding = byName.get(name);
        if (binding == null)
            throw UsageException.unknown("parameter", name, List.copyOf(byName.keySet()));
        if (binding instanceof Binding.Data data) return data;
        throw new UsageException("'" + name + "' has no contents to print or save");
    }

    /** Whether a picture that is made of the arguments deserves more than 8 bits. */
    boolean hasDeepInput() {
        return byName.values().stream()
                .anyMatch(binding -> binding instanceof Binding.Data data && data.isDeep());
    }

    /** The arguments' sizes and values, with what else is known about the launch. */
    Givens givens(List<Long> local, List<Long> offset) {
        var operands = new LinkedHashMap<Integer, Operand>();
        var values = new LinkedHashMap<Integer, MemorySegment>();
        int position = 0;
        for (var entry : byName.entrySet()) {
            Binding binding = entry.getValue();
            if (binding instanceof Binding.Data data)
                operands.put(position, data.operand(entry.getKey()));
            if (binding.value() instanceof MemorySegment bytes) values.put(position, bytes);
            position++;
        }
        return new Givens(operands, values, local, offset);
    }
}
