package dev.quern.back.vulkan.memory;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.Parameter;
import dev.quern.analysis.Address;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.HostValue;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.TargetException;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.transform.lower.printf.PrintfTable;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Lays out the variables that are not a work-item's own or an argument. */
final class ProgramData {
    /** What a host with room for three descriptor sets has left after its arguments' set. */
    private static final int SPARE_SETS = 2;

    private final Shader shader;
    private final List<Global> variables;
    private final Groups<Global> constants = new Groups<>();
    private final Map<Value, Region.Place> places = new HashMap<>();
    private final List<Global> stored = new ArrayList<>();

    /** Takes what the variables' buffer holds, which may be nothing. */
    ProgramData(Shader shader, List<Global> variables) {
        this.shader = shader;
        this.variables = variables;
        // Another kernel may have left the address of any of these in one of them.
        stored.addAll(variables);
        if (!variables.isEmpty()) return;
        for (Global global : shader.module().globals()) {
            for (Global.Address address : global.addresses()) stored.add(address.target());
        }
        constants.unite(stored);
    }

    /** The variables whose addresses may be in memory at the start. They share one region. */
    List<Global> stored() {
        return stored;
    }

    /** Notes what one kernel may confuse. */
    void survey(PointsTo pointsTo) {
        var shared = new HashSet<>(variables);
        for (Global global : constantsAmong(pointsTo.objects(), shared)) constants.add(global);
        for (Inst access : pointsTo.accesses()) {
            if (Address.spaceOf(access.operand(0)) != AddressSpace.CONSTANT) continue;
            constants.unite(constantsAmong(pointsTo.touchedBy(access.operand(0)), shared));
        }
    }

    private static List<Global> constantsAmong(List<Value> objects, Set<Global> shared) {
        var found = new ArrayList<Global>();
        for (Value object : objects) {
            if (object instanceof Global global
                    && global.space() == AddressSpace.CONSTANT
                    && !shared.contains(global)) found.add(global);
        }
        return found;
    }

    /** Places every variable, once all kernels are surveyed. */
    void layOut() {
        if (!variables.isEmpty()) {
            if (!fitsReflection(variables)) {
                throw new TargetException(
                        (Location) null,
                        "program-scope variables take more than the "
                                + Shader.MAX_DATA_BYTES
                                + " bytes that reflection can describe");
            }
            share(
                    variables,
                    "variables",
                    ReflectionOp.PROGRAM_SCOPE_VARIABLES_STORAGE_BUFFER,
                    ReflectionOp.PROGRAM_SCOPE_VARIABLE_POINTER_PUSH_CONSTANT);
        }
        var all = new ArrayList<Global>();
        for (List<Global> group : constants.all()) all.addAll(group);
        if (!all.isEmpty() && wantsConstantBuffer() && fitsReflection(all)) {
            share(
                    all,
                    "constants",
                    ReflectionOp.CONSTANT_DATA_STORAGE_BUFFER,
                    ReflectionOp.CONSTANT_DATA_POINTER_PUSH_CONSTANT);
        } else {
            for (List<Global> group : constants.all()) {
                var memory =
                        new ShaderMemory(
                                ShaderMemory.Kind.PRIVATE,
                                group.getFirst().sourceName(),
                                size(group));
                place(group, new Region(memory, AddressSpace.CONSTANT, null));
            }
        }
        for (Global global : variables) initialize(global);
        for (Global global : all) initialize(global);
        PrintfTable printf = shader.printf();
        if (printf != null) {
            share(
                    List.of(printf.buffer()),
                    "printf",
                    ReflectionOp.PRINTF_BUFFER_STORAGE_BUFFER,
                    ReflectionOp.PRINTF_BUFFER_POINTER_PUSH_CONSTANT);
        }
    }

    private boolean wantsConstantBuffer() {
        int sets = (shader.literalSamplers().isEmpty() ? 0 : 1) + (shader.printf() == null ? 0 : 1);
        return shader.has(VulkanFeature.CONSTANTS_IN_STORAGE_BUFFER)
                && variables.isEmpty()
                && sets < SPARE_SETS
                && kernelsAgreeOnSets();
    }

    /**
     * clvk skips the arguments' set of a kernel with no descriptor, yet binds the constants by the
     * module's one number. That only works if all kernels have such a set, or none has.
     */
    private boolean kernelsAgreeOnSets() {
        if (shader.has(VulkanFeature.PHYSICAL_STORAGE_BUFFERS)) return true;
        int able = 0;
        for (EntryPoint entry : shader.entryPoints()) {
            if (canHaveDescriptor(entry)) able++;
        }
        return able == 0 || able == shader.entryPoints().size();
    }

    private boolean canHaveDescriptor(EntryPoint entry) {
        for (Parameter parameter : entry.info().parameters()) {
            if (parameter.kind() instanceof Parameter.Pointer pointer) {
                if (pointer.space() != AddressSpace.LOCAL) return true;
            } else if (!(parameter.kind() instanceof Parameter.ByValue)
                    || shader.options().pod() != VulkanOptions.PodPlace.PUSH_CONSTANTS) {
                return true;
            }
        }
        return false;
    }

    private boolean fitsReflection(List<Global> group) {
        return shader.has(VulkanFeature.LONG_DATA) || size(group) <= Shader.MAX_DATA_BYTES;
    }

    private void share(List<Global> group, String name, ReflectionOp bound, ReflectionOp pushed) {
        boolean isAddressed = shader.has(VulkanFeature.PHYSICAL_STORAGE_BUFFERS);
        var memory =
                new ShaderMemory(
                        isAddressed
                                ? ShaderMemory.Kind.ADDRESSED
                                : ShaderMemory.Kind.STORAGE_BUFFER,
                        name,
                        size(group));
        // An access by address may stand for any such memory.
        if (!isAddressed) memory.traits().add(ShaderMemory.Trait.UNSHARED);
        HostValue base = isAddressed ? shader.pushConstant(pushed, Long.BYTES) : null;
        place(group, new Region(memory, AddressSpace.GLOBAL, base));
        shader.sharedBuffers().add(new Shader.SharedBuffer(isAddressed ? pushed : bound, memory));
    }

    private static long size(List<Global> group) {
        long end = 0;
        for (Global global : group) end = Region.align(end, global.alignment()) + global.size();
        if (end > Integer.MAX_VALUE / 4) {
            throw new TargetException(
                    (Location) null,
                    "'" + group.getLast().sourceName() + "' is too large for a Vulkan module");
        }
        return Region.align(Math.max(end, 1), 1);
    }

    private void place(List<Global> group, Region region) {
        var shared = new HashSet<>(stored);
        long end = 0;
        for (Global global : group) {
            long start = Region.align(end, global.alignment());
            places.put(
                    global,
                    new Region.Place(
                            shared.contains(global) ? region : region.forVariable(shader), start));
            end = start + global.size();
        }
    }

    private void initialize(Global global) {
        Region.Place place = placeOf(global);
        ShaderMemory memory = place.region().memory;
        byte[] data =
                Objects.requireNonNullElseGet(memory.data(), () -> new byte[(int) memory.size()]);
        memory.setData(data);
        ByteBuffer bytes = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put((int) place.offset(), global.data());
        int pointerBits = shader.module().pointerBits();
        for (Global.Address address : global.addresses()) {
            long pointer =
                    PointerCodec.ofProgramData(
                            placeOf(address.target()).offset() + address.offset(), pointerBits);
            int at = (int) (place.offset() + address.at());
            if (pointerBits == Long.SIZE) bytes.putLong(at, pointer);
            else bytes.putInt(at, (int) pointer);
        }
    }

    /** Where a global is. One in local memory is placed when it is first asked for. */
    Region.Place placeOf(Global global) {
        if (global.space() == AddressSpace.LOCAL && !places.containsKey(global)) {
            var memory =
                    new ShaderMemory(
                            ShaderMemory.Kind.WORKGROUP,
                            global.sourceName(),
                            size(List.of(global)));
            place(List.of(global), new Region(memory, AddressSpace.LOCAL, null));
        }
        return Objects.requireNonNull(places.get(global));
    }
}
