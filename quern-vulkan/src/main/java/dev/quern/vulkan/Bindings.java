package dev.quern.vulkan;

import dev.quern.abi.Access;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.Parameter;
import dev.quern.abi.SamplerState;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;
import dev.quern.spirv.reflect.Entry;
import dev.quern.spirv.reflect.Field;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.vulkan.driver.Binding;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.GpuImage;
import dev.quern.vulkan.driver.HostBlock;
import dev.quern.vulkan.driver.Slot;
import dev.quern.vulkan.driver.Specialization;
import dev.quern.vulkan.lower.Extra;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/** One launch's arguments as descriptors, push constants and specialization constants. */
final class Bindings {
    private static final List<Field> AXES = List.of(Field.X, Field.Y, Field.Z);

    /**
     * What 32-bit pointers can tell apart, less room for null, padding and a kernel's variables.
     */
    private static final long ADDRESSABLE = (1L << Integer.SIZE) - (16 << 20);

    private final VulkanBackend backend;
    private final Interface layout;
    private final Plan plan;
    private final Launch launch;
    private final @Nullable Window[] windows;
    private final Binding[] descriptors;
    private final byte[] pushed;
    private final int notes;
    private final Map<Integer, Integer> constants = new HashMap<>();
    private final Map<Slot, byte[]> blocks = new HashMap<>();
    private final List<Consumer<Commands>> preparations = new ArrayList<>();

    /** The entry of the control block, if the module has one. */
    private @Nullable Entry control;

    /** The control block gets room for so many notes of tolerated reads. */
    Bindings(VulkanBackend backend, Interface layout, Plan plan, Launch launch, int notes) {
        this.notes = notes;

        this.layout = layout;
        this.plan = plan;
        this.launch = launch;
        this.backend = backend;
        windows = new Window[launch.arguments().size()];
        for (int i = 0; i < windows.length; i++)
            windows[i] = Window.of(launch.arguments(), i, backend.bindingRange);
        descriptors = new Binding[layout.slots.size()];
        pushed = new byte[layout.pushSize];
        layout.blockSizes.forEach((slot, size) -> blocks.put(slot, new byte[size]));
        for (Entry entry : layout.entries) bind(entry);
        if (backend.target.pointerBits() == Integer.SIZE) requireAddressable();
    }

    /** A module lays out its data and the buffers that it asks about in one address space. */
    private void requireAddressable() {
        long bytes = 0;
        for (VulkanStorage data : layout.data.values()) bytes += data.buffer().size();
        for (Entry entry : layout.entries) {
            if (entry.op() != ReflectionOp.BUFFER_IDENTITY) continue;
            int ordinal = ordinal(entry);
            if (extra(ordinal) == null && identity(ordinal) == ordinal + 1)
                bytes += Objects.requireNonNull(windows[ordinal]).size();
        }
        if (bytes > ADDRESSABLE)
            throw Faults.limit(
                    layout.kernel.name(), "bytes of 32-bit addresses", bytes, ADDRESSABLE);
    }

    private void bind(Entry entry) {
        switch (entry.op()) {
            case ARGUMENT_STORAGE_BUFFER,
                    ARGUMENT_POINTER_PUSH_CONSTANT,
                    ARGUMENT_POINTER_UNIFORM ->
                    bindBuffer(entry);
            case ARGUMENT_UNIFORM -> describe(entry, uniform(window(entry)).binding());
            case ARGUMENT_POD_PUSH_CONSTANT, ARGUMENT_POD_UNIFORM, ARGUMENT_POD_STORAGE_BUFFER ->
                    putValue(entry);
            case ARGUMENT_SAMPLED_IMAGE, ARGUMENT_STORAGE_IMAGE ->
                    describe(entry, image(entry).binding());
            case ARGUMENT_UNIFORM_TEXEL_BUFFER, ARGUMENT_STORAGE_TEXEL_BUFFER -> {
                ImageDescriptor image = descriptor(ordinal(entry));
                describe(
                        entry,
                        window(entry)
                                .buffer()
                                .view(ImageFormats.of(image.format()), image.byteSize()));
            }
            case IMAGE_CHANNEL_ORDER_PUSH_CONSTANT, IMAGE_CHANNEL_ORDER_UNIFORM ->
                    put(entry, descriptor(ordinal(entry)).format().order().code());
            case IMAGE_CHANNEL_TYPE_PUSH_CONSTANT, IMAGE_CHANNEL_TYPE_UNIFORM ->
                    put(entry, descriptor(ordinal(entry)).format().type().code());
            case ARGUMENT_SAMPLER -> {
                boolean normalizes = layout.normalizedSamplers.contains(ordinal(entry));
                describe(entry, sampler(samplerBits(entry), normalizes));
            }
            case LITERAL_SAMPLER -> describe(entry, sampler((int) entry.number(Field.MASK), false));
            case NORMALIZED_SAMPLER_MASK_PUSH_CONSTANT -> put(entry, samplerBits(entry));
            case ARGUMENT_WORKGROUP -> {
                long bytes = ((Argument.LocalMemory) argument(ordinal(entry))).size();
                specialize(
                        entry, Math.max(1, Math.ceilDiv(bytes, entry.number(Field.ELEMENT_SIZE))));
            }
            case BUFFER_IDENTITY -> specialize(entry, identity(ordinal(entry)));
            case SPEC_CONSTANT_WORK_DIM -> specialize(entry, plan.range().dimensions());
            default -> {
                VulkanStorage data = layout.data.get(entry);
                if (data == null) return;
                if (entry.has(Field.SET)) describe(entry, whole(data));
                else put(entry, data.buffer().address());
            }
        }
    }

    private void bindBuffer(Entry entry) {
        int count = layout.pieceCount(entry);
        if (extra(ordinal(entry)) instanceof Extra.Control) {
            control = entry;
        } else if (entry.op() != ReflectionOp.ARGUMENT_STORAGE_BUFFER) {
            put(entry, identity(ordinal(entry)) == 0 ? 0 : window(entry).buffer().address());
        } else if (count == 1) {
            describe(entry, window(entry).binding());
        } else {
            Window window = window(entry);
            int first = layout.slots.indexOf(Interface.slotOf(entry));
            for (int i = 0; i < count; i++)
                descriptors[first + i] = window.piece(i, layout.pieces.size());
        }
    }

    /** Only an argument is bound in pieces. */
    private Binding whole(VulkanStorage data) {
        long limit = Integer.toUnsignedLong(backend.gpu.adapter().limits().maxStorageBufferRange());
        if (data.buffer().size() <= limit) return data.buffer().binding();
        throw Faults.limit(layout.kernel.name(), "bytes of variables", data.size(), limit);
    }

    private static int ordinal(Entry entry) {
        return (int) entry.number(Field.ORDINAL);
    }

    private Argument argument(int ordinal) {
        return launch.arguments().get(ordinal);
    }

    /** What lowering has added at this position, or null for one of the kernel's own arguments. */
    private @Nullable Extra extra(int ordinal) {
        int index = ordinal - launch.arguments().size();
        return index < 0 ? null : layout.extras.get(index);
    }

    private ImageDescriptor descriptor(int ordinal) {
        return ((Argument.Image) argument(ordinal)).descriptor();
    }

    private int samplerBits(Entry entry) {
        return ((Argument.Sampler) argument(ordinal(entry))).bits();
    }

    private @Nullable VulkanStorage storage(int ordinal) {
        return VulkanStorage.of(argument(ordinal));
    }

    private boolean mayWrite(int ordinal) {
        return !(layout.kernel.parameters().get(ordinal).kind() instanceof Parameter.Image image
                && image.access() == Access.READ_ONLY);
    }

    /** 0 for a null buffer, else 1 more than the position of the first argument that has it. */
    private int identity(int ordinal) {
        if (extra(ordinal) != null) return ordinal + 1;
        return windows[ordinal] == null ? 0 : Arrays.asList(windows).indexOf(windows[ordinal]) + 1;
    }

    private Window window(Entry entry) {
        int ordinal = ordinal(entry);
        if (extra(ordinal) != null)
            return Window.of(
                    launch.printf() instanceof VulkanStorage printf ? printf : backend.nothing);
        VulkanStorage storage = storage(ordinal);
        if (storage == null) return Window.of(backend.nothing);
        preparations.add(commands -> storage.readyBuffer(commands, mayWrite(ordinal)));
        return Objects.requireNonNull(windows[ordinal]);
    }

    private Window uniform(Window window) {
        int limit = backend.target.limits().uniformBuffer();
        if (window.size() <= limit) return window;
        throw Faults.limit(layout.kernel.name(), "bytes in a uniform buffer", window.size(), limit);
    }

    private GpuImage image(Entry entry) {
        int ordinal = ordinal(entry);
        ImageDescriptor descriptor = descriptor(ordinal);
        VulkanStorage storage = Objects.requireNonNull(storage(ordinal));
        GpuImage twin = storage.twin(descriptor, ImageFormats.of(descriptor.format()));
        preparations.add(commands -> storage.readyImage(commands, twin, mayWrite(ordinal)));
        return twin;
    }

    private Binding sampler(int bits, boolean normalizes) {
        SamplerState given = SamplerState.ofBits(bits);
        var state =
                new SamplerState(
                        given.normalized() || normalizes, given.addressing(), given.filter());
        return backend.samplers.get(state, plan.integerBorders());
    }

    private void describe(Entry entry, Binding binding) {
        descriptors[layout.slots.indexOf(Interface.slotOf(entry))] = binding;
    }

    private void specialize(Entry entry, long value) {
        constants.put((int) entry.number(Field.SPEC_ID), (int) value);
    }

    private void putValue(Entry entry) {
        int ordinal = ordinal(entry);
        if (extra(ordinal) instanceof Extra.ImageSize size) {
            put(entry, descriptor(size.image()).field(size.field()));
        } else if (extra(ordinal) instanceof Extra.ViewStart(int argument)) {
            put(entry, Window.startOf(launch.arguments(), argument, backend.bindingRange));
        } else if (extra(ordinal) instanceof Extra.Size(int argument)) {
            put(entry, FaultReport.sizeOf(argument(argument)));
        } else if (argument(ordinal) instanceof Argument.Bytes(byte[] bytes)) {
            put(entry, MemorySegment.ofArray(bytes));
        }
    }

    private void put(Entry entry, long number) {
        put(entry, MemorySegment.ofArray(new long[] {number}));
    }

    /** Copies as many bytes as fit to an entry's place in the push constants or in a block. */
    private void put(Entry entry, MemorySegment value) {
        MemorySegment target = MemorySegment.ofArray(entry.has(Field.SET) ? block(entry) : pushed);
        long size = Math.min(value.byteSize(), entry.number(Field.SIZE));
        MemorySegment.copy(value, 0, target, entry.number(Field.OFFSET), size);
    }

    private byte[] block(Entry entry) {
        return Objects.requireNonNull(blocks.get(Interface.slotOf(entry)));
    }

    /** One for each of the interface's slots. */
    List<Binding> descriptors() {
        return List.of(descriptors);
    }

    /** Records what must happen before a dispatch, and gives it a control block if it has one. */
    @Nullable Control ready(Commands commands) {
        for (Consumer<Commands> preparation : preparations) preparation.accept(commands);
        Control made = control == null ? null : borrowControl(control, commands);
        blocks.forEach((slot, bytes) -> {
            HostBlock block = commands.borrow(bytes.length);
            block.memory().copyFrom(MemorySegment.ofArray(bytes));
            descriptors[layout.slots.indexOf(slot)] = block.binding();
        });
        return made;
    }

    private Control borrowControl(Entry entry, Commands commands) {
        HostBlock block = Control.borrow(commands, notes);
        if (entry.op() == ReflectionOp.ARGUMENT_STORAGE_BUFFER) describe(entry, block.binding());
        else put(entry, block.buffer().address() + block.offset());
        return new Control(block.memory());
    }

    Specialization specialization(Dispatches.Box box) {
        var all = new HashMap<>(constants);
        for (Entry entry : layout.entries) {
            if (entry.op() != ReflectionOp.SPEC_CONSTANT_WORKGROUP_SIZE) continue;
            for (int d = 0; d < 3; d++) all.put((int) entry.number(AXES.get(d)), box.local()[d]);
        }
        return new Specialization(all, plan.subGroupSize(), plan.fullSubGroups());
    }

    byte[] pushConstants(Dispatches.Box box) {
        NdRange range = plan.range();
        for (Entry entry : layout.entries) {
            switch (entry.op()) {
                case PUSH_CONSTANT_GLOBAL_OFFSET -> putAxes(entry, range::offset);
                case PUSH_CONSTANT_ENQUEUED_LOCAL_SIZE -> putAxes(entry, range::local);
                case PUSH_CONSTANT_GLOBAL_SIZE -> putAxes(entry, range::global);
                case PUSH_CONSTANT_NUM_WORKGROUPS -> putAxes(entry, range::groups);
                case PUSH_CONSTANT_REGION_GROUP_OFFSET -> putAxes(entry, d -> box.first()[d]);
                case PUSH_CONSTANT_REGION_OFFSET ->
                        putAxes(entry, d -> range.offset(d) + box.first()[d] * range.local(d));
                default -> {}
            }
        }
        return pushed;
    }

    private void putAxes(Entry entry, IntToLongFunction value) {
        var words = new int[3];
        Arrays.setAll(words, d -> (int) value.applyAsLong(d));
        put(entry, MemorySegment.ofArray(words));
    }
}
