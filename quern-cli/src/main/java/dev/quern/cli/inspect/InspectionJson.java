package dev.quern.cli.inspect;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageShape;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.abi.SamplerState;
import dev.quern.analysis.image.ImageUse;
import dev.quern.analysis.image.Origin;
import dev.quern.analysis.image.Problem;
import dev.quern.cli.data.Names;
import dev.quern.intel.resource.Binding;
import dev.quern.intel.resource.KernelResources;
import dev.quern.intel.resource.MediaRole;
import dev.quern.intel.resource.SamplerEncoding;
import dev.quern.ir.Location;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A kernel's resources as maps and lists. A key that does not apply is left out. */
public final class InspectionJson {
    private final KernelResources resources;
    private final List<Binding> bindings;

    public InspectionJson(KernelResources resources, Binding.Mode mode) {
        this.resources = resources;
        this.bindings = resources.bindings(mode);
    }

    public Map<String, Object> kernel() {
        KernelInfo info = resources.kernel();
        var fields = new LinkedHashMap<String, Object>();
        fields.put("name", info.name());
        if (!info.requiredGroupSize().isEmpty()) {
            fields.put("required_work_group_size", info.requiredGroupSize());
        }
        fields.put("sub_group_size", info.subGroupSize());
        fields.put("local_memory", resources.localMemory());
        fields.put("private_memory", resources.privateMemory());
        var arguments = new ArrayList<Object>();
        for (int i = 0; i < info.parameters().size(); i++) arguments.add(argument(i));
        fields.put("arguments", arguments);
        var literals = new ArrayList<Object>();
        var implicit = new ArrayList<Object>();
        for (Binding binding : bindings) {
            if (binding.origin() instanceof Origin.Literal literal) literals.add(literal(literal));
            if (binding.origin() instanceof Origin.PrivateMemory)
                implicit.add(privateBase(binding));
        }
        fields.put("literal_samplers", literals);
        fields.put("implicit_arguments", implicit);
        Problem obstacle = resources.uses().whyUnrunnable();
        if (obstacle != null) fields.put("cannot_run", obstacle.message());
        return fields;
    }

    private Map<String, Object> argument(int index) {
        Parameter parameter = resources.kernel().parameters().get(index);
        var origin = new Origin.Argument(index);
        var fields = new LinkedHashMap<String, Object>();
        fields.put("index", index);
        fields.put("name", parameter.name());
        fields.put("type", parameter.typeName());
        switch (parameter.kind()) {
            case Parameter.ByValue value -> {
                fields.put("kind", "value");
                fields.put("size", value.layout().size());
            }
            case Parameter.Pointer pointer -> addPointer(pointer, fields);
            case Parameter.Image image -> addImage(image, index, fields);
            case Parameter.Pipe pipe -> {
                fields.put("kind", "pipe");
                fields.put("access", pipe.access().keyword());
                fields.put("packet_size", pipe.packet().size());
            }
            case Parameter.Sampler _ -> {
                fields.put("kind", "sampler");
                addSamplerUses(origin, fields);
            }
        }
        addBinding(origin, fields);
        MediaRole role = resources.uses().roleOf(index);
        if (role != null) fields.put("extension", Names.of(role.kind()));
        if (role != null && role.operation() != null) {
            fields.put("video_analytics_type", Names.of(role.operation()));
        }
        return fields;
    }

    private static void addPointer(Parameter.Pointer pointer, Map<String, Object> fields) {
        boolean isLocal = pointer.space() == AddressSpace.LOCAL;
        fields.put("kind", isLocal ? "local" : "buffer");
        fields.put("address_space", pointer.space().keyword());
        if (isLocal) fields.put("binding_table_index", Binding.LOCAL_MEMORY_INDEX);
    }

    private void addImage(Parameter.Image image, int index, Map<String, Object> fields) {
        fields.put("kind", "image");
        fields.put("access", image.access().keyword());
        if (image.shape() == ImageShape.IMAGE3D) {
            fields.put("bindable_as_2d_array", resources.canBindAsArray(index));
        }
        fields.put("uses", uses(new Origin.Argument(index)));
    }

    private Map<String, Object> literal(Origin.Literal literal) {
        SamplerState state = SamplerState.ofBits(literal.bits());
        var fields = new LinkedHashMap<String, Object>();
        fields.put("filter", state.filter().keyword());
        fields.put("addressing", state.addressing().keyword());
        fields.put("normalized", state.normalized());
        for (SamplerEncoding encoding : SamplerEncoding.values()) {
            fields.put(Names.of(encoding), encoding.encode(state));
        }
        addSamplerUses(literal, fields);
        addBinding(literal, fields);
        return fields;
    }

    private Map<String, Object> privateBase(Binding binding) {
        var fields = new LinkedHashMap<String, Object>();
        fields.put("name", "private_base");
        addBinding(binding.origin(), fields);
        return fields;
    }

    private void addSamplerUses(Origin sampler, Map<String, Object> fields) {
        fields.put("snap_workaround", Names.of(resources.snapOf(sampler)));
        fields.put("uses", uses(sampler));
    }

    private void addBinding(Origin origin, Map<String, Object> fields) {
        for (Binding binding : bindings) {
            if (!binding.origin().equals(origin)) continue;
            fields.put("resource", Names.of(binding.kind()));
            fields.put("slot", binding.slot());
            binding.tableIndex().ifPresent(index -> fields.put("binding_table_index", index));
        }
    }

    /** Inlining can copy a call, which is still one use to the reader. */
    private List<Map<String, Object>> uses(Origin origin) {
        return resources.uses().taking(origin).stream()
                .map(InspectionJson::use)
                .distinct()
                .toList();
    }

    private static Map<String, Object> use(ImageUse use) {
        var fields = new LinkedHashMap<String, Object>();
        fields.put("call", use.call().name());
        fields.put("kind", Names.of(use.kind()));
        Location location = use.location();
        if (location != null) {
            fields.put("file", location.file());
            fields.put("line", location.line());
            fields.put("column", location.column());
        }
        return fields;
    }
}
