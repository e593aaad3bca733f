package dev.quern.cpu.jit;

/**
 * The functions of LLVM's C interface that Quern calls, by their number of parameters. {@link
 * Llvm#call} has an overload for each number, so a wrong name or count does not compile.
 */
final class LlvmApi {
    private LlvmApi() {}

    enum Fn0 {
        LLVMContextCreate,
        LLVMCreatePassBuilderOptions,
        LLVMGetDefaultTargetTriple,
        LLVMGetHostCPUFeatures,
        LLVMGetHostCPUName
    }

    enum Fn1 {
        LLVMContextDispose,
        LLVMCreateBuilderInContext,
        LLVMCreateTargetDataLayout,
        LLVMDisasmDispose,
        LLVMDisposeBuilder,
        LLVMDisposeErrorMessage,
        LLVMDisposeMemoryBuffer,
        LLVMDisposeMessage,
        LLVMDisposePassBuilderOptions,
        LLVMDisposeTargetData,
        LLVMDisposeTargetMachine,
        LLVMDoubleTypeInContext,
        LLVMFloatTypeInContext,
        LLVMGetBufferSize,
        LLVMGetBufferStart,
        LLVMGetElementType,
        LLVMGetErrorMessage,
        LLVMGetFirstBasicBlock,
        LLVMGetFirstFunction,
        LLVMGetFirstInstruction,
        LLVMGetInstructionOpcode,
        LLVMGetIntTypeWidth,
        LLVMGetNextBasicBlock,
        LLVMGetNextFunction,
        LLVMGetNextInstruction,
        LLVMGetTypeKind,
        LLVMGetVectorSize,
        LLVMGlobalGetValueType,
        LLVMIsAInstruction,
        LLVMOrcDisposeLLJIT,
        LLVMOrcJITDylibClear,
        LLVMOrcLLJITGetMainJITDylib,
        LLVMTypeOf
    }

    enum Fn2 {
        LLVMGetOperand,
        LLVMLookupIntrinsicID,
        LLVMOrcCreateLLJIT,
        LLVMPassBuilderOptionsSetSLPVectorization,
        LLVMPositionBuilderBefore,
        LLVMSetModuleDataLayout,
        LLVMSetNSW,
        LLVMSetNUW,
        LLVMSetTarget,
        LLVMVectorType
    }

    enum Fn3 {
        LLVMCreateMemoryBufferWithMemoryRangeCopy,
        LLVMGetTargetFromTriple,
        LLVMOrcLLJITAddObjectFile,
        LLVMOrcLLJITLookup,
        LLVMSetOperand,
        LLVMVerifyModule
    }

    enum Fn4 {
        LLVMBuildBitCast,
        LLVMCreateMemoryBufferWithMemoryRange,
        LLVMGetIntrinsicDeclaration,
        LLVMParseIRInContext,
        LLVMRunPasses
    }

    enum Fn5 {
        LLVMCreateDisasm,
        LLVMTargetMachineEmitToMemoryBuffer
    }

    enum Fn6 {
        LLVMBuildCall2,
        LLVMDisasmInstruction
    }

    enum Fn7 {
        LLVMCreateTargetMachine
    }
}
