package dev.quern.cli.inspect;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.abi.SamplerState;
import dev.quern.analysis.image.Origin;
import dev.quern.analysis.image.Problem;
import dev.quern.cli.data.Names;
import dev.quern.intel.resource.Binding;
import dev.quern.intel.resource.KernelResources;
import dev.quern.intel.resource.MediaRole;
import dev.quern.intel.resource.SamplerEncoding;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** A kernel's resources as a table for people. */
public final class InspectionTable {
    private static final List<String> HEADINGS =
            List.of("#", "name", "type", "resource", "slot", "table", "notes");

    private final KernelResources resources;
    private final List<Binding> bindings;

    public InspectionTable(KernelResources resources, Binding.Mode mode) {
        this.resources = resources;
        this.bindings = resources.bindings(mode);
    }

    public String text() {
        KernelInfo info = resources.kernel();
        var rows = new ArrayList<>(List.of(HEADINGS));
        for (int i = 0; i < info.parameters().size(); i++) rows.add(argument(i));
        for (Binding binding : bindings) {
            if (binding.origin() instanceof Origin.Literal literal) rows.add(literal(literal));
            if (binding.origin() instanceof Origin.PrivateMemory origin) {
                rows.add(row("-", "(implicit)", "private memory", origin, List.of()));
            }
        }
        var text = new StringBuilder("kernel " + info.name() + "\n");
        if (rows.size() > 1) text.append(aligned(rows));
        text.append("  local memory ").append(resources.localMemory()).append(" bytes");
        text.append(", private memory ").append(resources.privateMemory()).append(" bytes");
        text.append(", sub-group size ").append(info.subGroupSize());
        if (!info.requiredGroupSize().isEmpty()) {
            var sizes = info.requiredGroupSize().stream().map(String::valueOf);
            text.append(", work-group size ").append(sizes.collect(Collectors.joining("x")));
        }
        Problem obstacle = resources.uses().whyUnrunnable();
        if (obstacle != null) text.append("\n  ").append(obstacle.message());
        return text.append('\n').toString();
    }

    private List<String> argument(int index) {
        Parameter parameter = resources.kernel().parameters().get(index);
        var origin = new Origin.Argument(index);
        var notes = new ArrayList<String>();
        MediaRole role = resources.uses().roleOf(index);
        if (role != null) {
            MediaRole.Operation operation = role.operation();
            notes.add(
                    words(role.kind()) + (operation == null ? "" : " (" + words(operation) + ")"));
        }
        String qualifier = "";
        switch (parameter.kind()) {
            case Parameter.ByValue value -> notes.add(value.layout().size() + " bytes");
            case Parameter.Pointer pointer -> qualifier = pointer.space().keyword() + " ";
            case Parameter.Image image -> {
                qualifier = image.access().keyword() + " ";
                notes.add(calls(origin));
                if (resources.canBindAsArray(index)) notes.add("may be bound as a 2D array");
            }
            case Parameter.Sampler _ -> addSamplerNotes(origin, notes);
            case Parameter.Pipe pipe -> {
                qualifier = pipe.access().keyword() + " ";
                notes.add("packets of " + pipe.packet().size() + " bytes");
            }
        }
        String type = qualifier + parameter.typeName();
        return row(Integer.toString(index), parameter.name(), type, origin, notes);
    }

    private List<String> literal(Origin.Literal literal) {
        SamplerState state = SamplerState.ofBits(literal.bits());
        var notes = new ArrayList<>(List.of(state.toString()));
        notes.add(
                "SPIR 0x%02X, legacy 0x%02X, inline 0x%04X"
                        .formatted(
                                SamplerEncoding.SPIR.encode(state),
                                SamplerEncoding.LEGACY.encode(state),
                                SamplerEncoding.INLINE_STATE.encode(state)));
        addSamplerNotes(literal, notes);
        return row("-", "(literal)", "sampler_t", literal, notes);
    }

    private void addSamplerNotes(Origin sampler, List<String> notes) {
        if (resources.uses().taking(sampler).isEmpty()) notes.add("unused");
        switch (resources.snapOf(sampler)) {
            case YES -> notes.add("snap workaround");
            case AT_RUN_TIME -> notes.add("snap workaround decided at run time");
            case NO -> {}
        }
    }

    private String calls(Origin image) {
        List<String> names =
                resources.uses().taking(image).stream()
                        .map(use -> use.call().name())
                        .distinct()
                        .toList();
        return names.isEmpty() ? "unused" : String.join(", ", names);
    }

    private List<String> row(
            String number, String name, String type, Origin origin, List<String> notes) {
        String resource = "-";
        String slot = "-";
        OptionalInt table =
                isLocal(origin) ? OptionalInt.of(Binding.LOCAL_MEMORY_INDEX) : OptionalInt.empty();
        for (Binding binding : bindings) {
            if (!binding.origin().equals(origin)) continue;
            resource = words(binding.kind()).replace("srv", "SRV").replace("uav", "UAV");
            slot = Integer.toString(binding.slot());
            table = binding.tableIndex();
        }
        String tableIndex = table.isPresent() ? Integer.toString(table.getAsInt()) : "-";
        return List.of(number, name, type, resource, slot, tableIndex, String.join("; ", notes));
    }

    private boolean isLocal(Origin origin) {
        return origin instanceof Origin.Argument(int index)
                && resources.kernel().parameters().get(index).kind()
                        instanceof Parameter.Pointer pointer
                && pointer.space() == AddressSpace.LOCAL;
    }

    private static String words(Enum<?> constant) {
        return Names.of(constant).replace('_', ' ');
    }

    private static String aligned(List<List<String>> rows) {
        var widths = new int[HEADINGS.size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        var text = new StringBuilder();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                line.append("  ").append(row.get(i)).repeat(' ', widths[i] - row.get(i).length());
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
