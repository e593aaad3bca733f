package dev.quern.vulkan;

import dev.quern.back.vulkan.VulkanCompiler;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.back.vulkan.proof.LaunchProof;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.TargetException;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.runtime.spi.CacheKeys;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Executable;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.spirv.reflect.Entry;
import dev.quern.spirv.reflect.Field;
import dev.quern.vulkan.lower.Variant;
import dev.quern.vulkan.lower.VariantLowering;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A program on the {@code vulkan} device. It owns its kernels' modules and its variables. */
final class VulkanProgram implements Executable {
    private final VulkanBackend backend;
    private final BuildOptions options;
    private final Library library;
    private final VulkanOptions target;

    /** The variables that each launch passes as buffers: the printf buffer, if there is one. */
    private final List<Global> passed;

    /** Null if its kernels are not cached. */
    private CodeCache.@Nullable Place place;

    private final Map<Function, VulkanKernel> kernels = new ConcurrentHashMap<>();

    // This object guards the rest.

    private final Map<ByteBuffer, VulkanStorage> constants = new HashMap<>();
    private final List<KernelModule> modules = new ArrayList<>();
    private @Nullable VulkanStorage variables;

    VulkanProgram(
            VulkanBackend backend,
            BuildOptions options,
            Library library,
            @Nullable Global printfVariable) {
        passed = printfVariable == null ? List.of() : List.of(printfVariable);
        this.backend = backend;
        this.options = options;
        this.library = library;
        target =
                Capabilities.target(
                        backend.gpu.adapter(),
                        backend.settings,
                        options.has(Flag.DENORMS_ARE_ZERO));
    }

    VulkanProgram(VulkanBackend backend, ProgramCode code) {
        this(backend, code.options(), code.library(), code.printfVariable());
        if (backend.build == null || backend.driverPlace == null || backend.settings.dump() != null)
            return;
        // What the probes add to the target follows from the driver and the settings.
        byte[] name =
                new ModuleFormat.Writer()
                        .target(target)
                        .bytes(backend.driverPlace.key())
                        .flag(backend.settings.mayFuse())
                        .toBytes();
        place = CacheKeys.ofProgram(backend.build.beside(name), code);
    }

    /** Where a kernel's entries are in the cache, or null if it is to have none. */
    CodeCache.@Nullable Place placeOf(Function kernel) {
        return place == null ? null : CacheKeys.ofKernel(place, kernel);
    }

    VulkanBackend backend() {
        return backend;
    }

    Library library() {
        return library;
    }

    /** A physical address has no buffer to be checked against. */
    @Override
    public KernelCode prepare(Function kernel, boolean boundsChecks) {
        return of(kernel).code(boundsChecks && !target.has(VulkanFeature.PHYSICAL_STORAGE_BUFFERS));
    }

    private VulkanKernel of(Function kernel) {
        return kernels.computeIfAbsent(kernel, _ -> new VulkanKernel(this, kernel));
    }

    @Override
    public int maxGroupSize(Function kernel) {
        return of(kernel).maxGroupSize();
    }

    @Override
    public int subGroupSize(Function kernel) {
        return backend.subGroups.size(kernel.kernelInfo().requiredSubGroupSize());
    }

    @Override
    public long libraryLocalMemory(Function kernel) {
        return of(kernel).libraryLocalMemory();
    }

    /** This may run probes. */
    VulkanOptions targetFor(Function kernel) {
        return backend.arithmetic.refine(target, kernel, options, library);
    }

    ModuleCode compile(
            Function kernel,
            VulkanOptions target,
            Variant variant,
            @Nullable SubGroupLayout subGroups,
            @Nullable LaunchProof proof) {
        String name = kernel.kernelInfo().name();
        try {
            VariantLowering.Result lowered = VariantLowering.run(kernel, variant, passed, library);
            byte[] spirv =
                    VulkanCompiler.compile(
                            lowered.module(),
                            options,
                            target,
                            backend.arithmetic.libraryFor(target, library),
                            lowered.checks(),
                            subGroups,
                            variant.pieces(),
                            proof);

            dump(name, spirv);
            BoundsChecks checks = lowered.checks();
            return new ModuleCode(
                    spirv,
                    lowered.extras(),
                    checks == null ? List.of() : checks.sites(),
                    checks == null ? List.of() : checks.notedReads());
        } catch (TargetException e) {
            throw new KernelFault(ErrorCode.UNSUPPORTED, name, e.location(), e.problem());
        }
    }

    /** Gives code to the driver. The module lasts until the program is closed. */
    KernelModule load(Function kernel, Variant variant, ModuleCode code) {
        var module = new KernelModule(this, kernel.kernelInfo(), variant, code);
        synchronized (this) {
            modules.add(module);
        }
        return module;
    }

    private void dump(String kernel, byte[] spirv) {
        Path folder = backend.settings.dump();
        if (folder == null) return;
        try {
            Files.write(Files.createDirectories(folder).resolve(kernel + ".spv"), spirv);
        } catch (IOException e) {
            throw new CodedException("cannot write to " + folder + ": " + e, e);
        }
    }

    /** A buffer of constant data, which modules with the same data share. */
    synchronized VulkanStorage constants(byte[] data) {
        return constants.computeIfAbsent(
                ByteBuffer.wrap(data), _ -> backend.copyOf(MemorySegment.ofArray(data)));
    }

    /**
     * The buffer of the program-scope variables, which every module lays out alike.
     *
     * @param relocations the pointers among the data, where those are device addresses
     */
    synchronized VulkanStorage variables(byte[] data, List<Entry> relocations) {
        if (variables != null) {
            if (variables.size() == data.length) return variables;
            throw new IllegalStateException("two kernels lay out their variables differently");
        }
        VulkanStorage storage = backend.copyOf(MemorySegment.ofArray(data));
        variables = storage;
        for (Entry relocation : relocations) {
            long[] pointer = {storage.buffer().address() + relocation.number(Field.OBJECT_OFFSET)};
            storage.write(relocation.number(Field.POINTER_OFFSET), MemorySegment.ofArray(pointer));
        }
        return storage;
    }

    @Override
    public synchronized void close() {
        for (KernelModule module : modules) module.close();

        for (VulkanStorage storage : constants.values()) storage.free();
        if (variables != null) variables.free();
    }
}
