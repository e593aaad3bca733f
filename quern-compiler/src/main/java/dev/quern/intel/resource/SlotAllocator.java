package dev.quern.intel.resource;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageShape;
import dev.quern.abi.Parameter;
import dev.quern.analysis.image.Origin;
import dev.quern.intel.resource.Binding.Kind;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Numbers resources as IGC does: by kind, and within a kind in the order of declaration. */
final class SlotAllocator {
    private static final List<ImageShape> SHAPE_ORDER =
            List.of(
                    ImageShape.IMAGE1D,
                    ImageShape.IMAGE1D_BUFFER,
                    ImageShape.IMAGE2D,
                    ImageShape.IMAGE2D_DEPTH,
                    ImageShape.IMAGE3D,
                    ImageShape.IMAGE1D_ARRAY,
                    ImageShape.IMAGE2D_ARRAY,
                    ImageShape.IMAGE2D_ARRAY_DEPTH);

    private final List<Parameter> parameters;
    private final boolean bindless;
    private final Map<Origin, Kind> ordered = new LinkedHashMap<>();

    SlotAllocator(List<Parameter> parameters, Binding.Mode mode) {
        this.parameters = parameters;
        this.bindless = mode == Binding.Mode.BINDLESS;
    }

    /** Binds every buffer, image and sampler, used or not. Literals come in order of first use. */
    List<Binding> allocate(boolean hasPrivateMemory, Collection<Origin.Literal> literals) {
        addPointers(AddressSpace.GLOBAL);
        addPointers(AddressSpace.CONSTANT);
        if (hasPrivateMemory) ordered.put(new Origin.PrivateMemory(), Kind.UAV);
        Kind sampler = bindless ? Kind.BINDLESS_SAMPLER : Kind.SAMPLER;
        for (int i = 0; i < parameters.size(); i++) {
            if (parameters.get(i).kind() instanceof Parameter.Sampler) add(i, sampler);
        }
        for (Origin literal : literals) ordered.put(literal, sampler);
        for (ImageShape shape : SHAPE_ORDER) addImages(shape);
        return number();
    }

    private void addPointers(AddressSpace space) {
        for (int i = 0; i < parameters.size(); i++) {
            if (parameters.get(i).kind() instanceof Parameter.Pointer pointer
                    && pointer.space() == space) add(i, Kind.UAV);
        }
    }

    private void addImages(ImageShape shape) {
        for (int i = 0; i < parameters.size(); i++) {
            if (parameters.get(i).kind() instanceof Parameter.Image image
                    && image.shape() == shape) {
                Kind bound = image.access() == Access.READ_ONLY ? Kind.SRV : Kind.UAV;
                add(i, bindless ? Kind.BINDLESS_UAV : bound);
            }
        }
    }

    private void add(int parameter, Kind kind) {
        ordered.put(new Origin.Argument(parameter), kind);
    }

    private List<Binding> number() {
        int allSrvs = (int) ordered.values().stream().filter(kind -> kind == Kind.SRV).count();
        var bindings = new ArrayList<Binding>();
        int srvs = 0;
        int uavs = 0;
        int samplers = 0;
        for (Map.Entry<Origin, Kind> entry : ordered.entrySet()) {
            Kind kind = entry.getValue();
            int slot =
                    switch (kind) {
                        case SRV -> srvs++;
                        case UAV, BINDLESS_UAV -> uavs++;
                        case SAMPLER, BINDLESS_SAMPLER -> samplers++;
                    };
            OptionalInt tableIndex =
                    switch (kind) {
                        case SRV -> OptionalInt.of(slot);
                        case UAV -> OptionalInt.of(allSrvs + slot);
                        default -> OptionalInt.empty();
                    };
            bindings.add(new Binding(entry.getKey(), kind, slot, tableIndex));
        }
        return bindings;
    }
}
