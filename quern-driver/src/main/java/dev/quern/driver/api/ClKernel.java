package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.options.Flag;
import dev.quern.runtime.core.ArgumentCheck;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.KernelArgument;
import dev.quern.runtime.spi.Argument;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@code cl_kernel}: a kernel on each device that has it, and the arguments set so far. */
final class ClKernel extends ClObject {
    private static final KernelArgument NULL = new KernelArgument.Plain(new Argument.Null());

    final ClProgram program;
    final KernelInfo info;
    final boolean describesParameters;
    private final Map<ClDevice, Launches.Target> targets;

    volatile Launches.@Nullable Latest latest;

    // This object guards the rest.
    private final @Nullable KernelArgument[] arguments;

    /** The arguments as the last launch took them; null if one has changed since. */
    private volatile @Nullable List<KernelArgument> snapshot;

    private ClKernel(ClProgram program, Map<ClDevice, Launches.Target> targets) {
        super(program);
        this.program = program;
        this.targets = targets;
        DeviceKernel first = targets.values().iterator().next().kernel();
        info = first.info();
        describesParameters = first.program().binary().options().has(Flag.KERNEL_ARG_INFO);
        arguments = new KernelArgument[info.parameters().size()];
        program.addKernels(1);
    }

    static ClKernel of(long handle) {
        if (Handles.find(handle) instanceof ClKernel kernel) return kernel;
        throw Handles.invalid(CL_INVALID_KERNEL, handle, "kernel");
    }

    static ClKernel create(Call call) {
        return create(
                ClProgram.of(call.word(0)), Pointers.getString(call.pointer(1, "kernel_name")));
    }

    private static ClKernel create(ClProgram program, String name) {
        // A build must not start between finding the executables and counting the kernel.
        synchronized (program) {
            var targets = new LinkedHashMap<ClDevice, Launches.Target>();
            for (var entry : program.executables().entrySet())
                targets.put(
                        entry.getKey(), Launches.target(program, entry.getValue().kernel(name)));
            List<Parameter> first = targets.values().iterator().next().kernel().info().parameters();
            for (Launches.Target target : targets.values()) {
                List<Parameter> each = target.kernel().info().parameters();
                require(
                        each == first || each.equals(first),
                        CL_INVALID_KERNEL_DEFINITION,
                        "the kernel differs between devices");
            }
            return new ClKernel(program, targets);
        }
    }

    static void createAll(Call call) {
        ClProgram program = ClProgram.of(call.word(0));
        List<String> names = program.kernelNames();
        if (call.word(2) != 0) {
            require(
                    Integer.compareUnsigned(call.integer(1), names.size()) >= 0,
                    CL_INVALID_VALUE,
                    "the program has more kernels than num_kernels");
            var kernels = new ArrayList<ClKernel>();
            try {
                for (String name : names) kernels.add(create(program, name));
            } catch (RuntimeException e) {
                for (ClKernel kernel : kernels) kernel.release();
                throw e;
            }
            Pointers.putBytes(call.word(2), handlesOf(kernels));
        }
        Pointers.putInt(call.word(3), names.size());
    }

    static ClKernel copy(Call call) {
        ClKernel original = of(call.word(0));
        var copy = new ClKernel(original.program, original.targets);
        synchronized (original) {
            System.arraycopy(original.arguments, 0, copy.arguments, 0, copy.arguments.length);
        }
        return copy;
    }

    @Override
    ClContext context() {
        return program.context();
    }

    /** Null if the program has no executable for the device, nor for one that it is a part of. */
    Launches.@Nullable Target on(ClDevice device) {
        Launches.Target target = targets.get(device);
        return target != null || device.parent == null ? target : on(device.parent);
    }

    /** The device that a query names. A kernel of just one needs no name. */
    ClDevice device(long handle) {
        List<ClDevice> devices = List.copyOf(targets.keySet());
        return handle == 0 && devices.size() == 1
                ? devices.getFirst()
                : ClDevice.among(devices, handle);
    }

    Parameter parameter(int index) {
        if (index >= 0 && index < arguments.length) return info.parameters().get(index);
        throw new Refusal(
                CL_INVALID_ARG_INDEX,
                "kernel '" + info.name() + "' has " + arguments.length + " parameters");
    }

    static void setArgument(Call call) {
        ClKernel kernel = of(call.word(0));
        int index = call.integer(1);
        Parameter parameter = kernel.parameter(index);
        KernelArgument argument;
        try {
            argument = kernel.argument(parameter.kind(), call.word(2), call.word(3));
        } catch (Refusal e) {
            throw new Refusal(
                    e.status(),
                    ArgumentCheck.subject(kernel.info, parameter) + ": " + e.getMessage());
        }
        kernel.set(index, argument);
    }

    static void setSharedArgument(Call call) {
        ClKernel kernel = of(call.word(0));
        SvmCalls.requireOn(kernel.context());
        int index = call.integer(1);
        Parameter parameter = kernel.parameter(index);
        KernelArgument argument =
                call.word(2) == 0 ? NULL : kernel.context().core.shared().find(call.word(2));
        boolean takesIt =
                parameter.kind() instanceof Parameter.Pointer pointer
                        && pointer.space() != AddressSpace.LOCAL;
        if (argument == null || !takesIt)
            throw new Refusal(
                    CL_INVALID_ARG_VALUE,
                    ArgumentCheck.subject(kernel.info, parameter)
                            + (takesIt
                                    ? ": the pointer is not into memory from clSVMAlloc"
                                    : " is no global or constant pointer"));
        kernel.set(index, argument);
    }

    /** Many hosts set every argument before each launch, mostly to what it is already. */
    private synchronized void set(int index, KernelArgument argument) {
        if (isSame(argument, arguments[index])) return;
        arguments[index] = argument;
        snapshot = null;
    }

    private static boolean isSame(KernelArgument one, @Nullable KernelArgument other) {
        if (one == other) return true;
        if (one instanceof KernelArgument.Shared a && other instanceof KernelArgument.Shared b)
            return a.region() == b.region() && a.offset() == b.offset();
        if (!(one instanceof KernelArgument.Plain a && other instanceof KernelArgument.Plain b))
            return false;
        if (a.value() instanceof Argument.Bytes x && b.value() instanceof Argument.Bytes y)
            return Arrays.equals(x.bytes(), y.bytes());
        return a.value() instanceof Argument.LocalMemory x
                && b.value() instanceof Argument.LocalMemory y
                && x.size() == y.size();
    }

    private KernelArgument argument(Parameter.Kind kind, long size, long value) {
        if (kind instanceof Parameter.ByValue byValue) {
            require(value != 0, CL_INVALID_ARG_VALUE, "arg_value is null");
            requireSize(size, byValue.layout().size());
            return new KernelArgument.Plain(new Argument.Bytes(Pointers.getBytes(value, size)));
        }
        if (kind instanceof Parameter.Pointer pointer) {
            if (pointer.space() == AddressSpace.LOCAL) {
                require(value == 0, CL_INVALID_ARG_VALUE, "local memory takes no value");
                require(size > 0, CL_INVALID_ARG_SIZE, "local memory needs a size");
                return new KernelArgument.Plain(new Argument.LocalMemory(size));
            }
            requireSize(size, Long.BYTES);
            long handle = value == 0 ? 0 : Pointers.getWord(value, 0);
            return handle == 0 ? NULL : owned(ClBuffer.of(handle), CL_INVALID_MEM_OBJECT).view;
        }
        require(
                value != 0 || kind instanceof Parameter.Sampler,
                CL_INVALID_ARG_VALUE,
                "arg_value is null");
        requireSize(size, Long.BYTES);
        long handle = value == 0 ? 0 : Pointers.getWord(value, 0);
        if (kind instanceof Parameter.Image declared) {
            ClImage image = owned(ClImage.of(handle), CL_INVALID_MEM_OBJECT);
            if (image.descriptor.shape() != declared.shape())
                throw new Refusal(CL_INVALID_ARG_VALUE, "the argument is a " + image.descriptor);
            require(
                    image.view.allowsKernels(declared.access()),
                    CL_INVALID_ARG_VALUE,
                    "the image's flags forbid that access");
            return new KernelArgument.Image(image.descriptor, image.view);
        }
        if (kind instanceof Parameter.Pipe)
            return owned(ClPipe.of(handle), CL_INVALID_MEM_OBJECT).core;
        return new KernelArgument.Plain(
                new Argument.Sampler(owned(ClSampler.of(handle), CL_INVALID_SAMPLER).state.bits()));
    }

    private static void requireSize(long size, long wanted) {
        if (size != wanted)
            throw new Refusal(CL_INVALID_ARG_SIZE, "arg_size is " + size + ", not " + wanted);
    }

    private <T extends ClObject> T owned(T object, int status) {
        require(object.context() == context(), status, "the argument belongs to another context");
        return object;
    }

    /** All the arguments, as a list that never changes. */
    List<KernelArgument> arguments() {
        List<KernelArgument> known = snapshot;
        return known != null ? known : takeSnapshot();
    }

    private synchronized List<KernelArgument> takeSnapshot() {
        var all = new ArrayList<KernelArgument>(arguments.length);
        for (int i = 0; i < arguments.length; i++) {
            KernelArgument argument = arguments[i];
            if (argument == null)
                throw new Refusal(
                        CL_INVALID_KERNEL_ARGS,
                        ArgumentCheck.subject(info, parameter(i)) + " has no argument");
            all.add(argument);
        }
        snapshot = all;
        return all;
    }

    /** The bytes of the local memory among the arguments set so far. */
    synchronized long localArguments() {
        long bytes = 0;
        for (KernelArgument argument : arguments) {
            if (argument instanceof KernelArgument.Plain plain
                    && plain.value() instanceof Argument.LocalMemory local) bytes += local.size();
        }
        return bytes;
    }

    @Override
    void dispose() {
        program.addKernels(-1);
    }
}
