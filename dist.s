	.file	"kernel"
	.section	.rodata.cst32,"aM",@progbits,32
	.p2align	5, 0x0
.LCPI0_0:
	.long	0
	.long	1
	.long	2
	.long	3
	.long	4
	.long	5
	.long	6
	.long	7
.LCPI0_1:
	.long	8
	.long	9
	.long	10
	.long	11
	.long	12
	.long	13
	.long	14
	.long	15
	.text
	.globl	quern_run
	.p2align	4
	.type	quern_run,@function
quern_run:
	pushq	%rbp
	movq	%rsp, %rbp
	pushq	%r15
	pushq	%r14
	pushq	%r13
	pushq	%r12
	pushq	%rbx
	andq	$-32, %rsp
	subq	$512, %rsp
	movq	%rdx, %r8
	movq	56(%rdi), %rbx
	movq	32(%rdi), %r15
	movq	8(%rdi), %rax
	movq	%rax, 296(%rsp)
	movq	16(%rdi), %rax
	movq	%rax, 288(%rsp)
	movq	40(%rdi), %rax
	movq	%rax, 280(%rsp)
	movl	200(%rdi), %r14d
	movq	160(%rdi), %rax
	movq	%rax, 64(%rsp)
	movq	168(%rdi), %r12
	movq	%rdx, %rax
	orq	%rbx, %rax
	shrq	$32, %rax
	movq	184(%rdi), %r9
	movq	192(%rdi), %r11
	movq	136(%rdi), %rax
	movq	%rax, 320(%rsp)
	movq	%rdi, 80(%rsp)
	movq	144(%rdi), %rax
	movq	%rax, 40(%rsp)
	je	.LBB0_2
	movq	%r8, %rax
	xorl	%edx, %edx
	divq	%rbx
	movq	%rdx, %r10
	jmp	.LBB0_3
.LBB0_2:
	movl	%r8d, %eax
	xorl	%edx, %edx
	divl	%ebx
	movl	%edx, %r10d
.LBB0_3:
	subq	%r8, %rcx
	movl	%r14d, %r8d
	andl	$-16, %r8d
	leaq	9472(%rsi), %rdx
	movq	%rdx, 328(%rsp)
	cmpl	$16, %r14d
	setge	%dil
	leal	-1(%r8), %edx
	cmpl	$16384, %edx
	setb	%r13b
	andb	%dil, %r13b
	movb	%r13b, 22(%rsp)
	leaq	(,%rdx,4), %rdi
	movq	%rdi, 120(%rsp)
	xorl	%edi, %edi
	subq	$3, %r12
	cmovbq	%rdi, %r12
	movq	%r12, 56(%rsp)
	movq	%r11, %r13
	subq	$63, %r13
	cmovbq	%rdi, %r13
	shrq	$2, %r11
	vmovd	%r11d, %xmm0
	vpbroadcastd	%xmm0, %ymm0
	vmovdqa	%ymm0, 384(%rsp)
	movq	%rsi, 272(%rsp)
	addq	$9600, %rsi
	movq	%rsi, 184(%rsp)
	movq	40(%rsp), %rsi
	subq	$63, %rsi
	cmovbq	%rdi, %rsi
	movq	%rsi, 40(%rsp)
	shll	$2, %r14d
	andl	$-64, %r14d
	movl	%r14d, 92(%rsp)
	leal	-16(%r8), %esi
	leaq	64(,%rsi,4), %r14
	xorl	%esi, %esi
	movq	%rcx, 256(%rsp)
	movq	%rbx, 248(%rsp)
	movq	%r15, 240(%rsp)
.LBB0_4:
	movq	%rsi, 264(%rsp)
	movq	%r10, 104(%rsp)
	imulq	%r15, %r10
	movq	296(%rsp), %rcx
	subq	%r10, %rcx
	cmpq	%rcx, %r15
	cmovbq	%r15, %rcx
	movq	%rcx, 160(%rsp)
	movq	%rax, 96(%rsp)
	movq	%rax, %rsi
	movq	280(%rsp), %rcx
	imulq	%rcx, %rsi
	movq	288(%rsp), %rax
	subq	%rsi, %rax
	cmpq	%rax, %rcx
	cmovbq	%rcx, %rax
	movq	%rax, 112(%rsp)
	andl	$-16, %r10d
	movq	%r10, 168(%rsp)
	leal	3(%rsi), %ebx
	imull	%r8d, %ebx
	leal	2(%rsi), %r10d
	imull	%r8d, %r10d
	leal	1(%rsi), %r11d
	imull	%r8d, %r11d
	movl	%r8d, %eax
	movq	%rsi, 312(%rsp)
	imull	%esi, %eax
	movl	$0, 48(%rsp)
	xorl	%edi, %edi
	jmp	.LBB0_6
	.p2align	4
.LBB0_5:
	movq	72(%rsp), %rdi
	addq	$4, %rdi
	movl	92(%rsp), %eax
	movq	128(%rsp), %rbx
	addl	%eax, %ebx
	movq	136(%rsp), %r10
	addl	%eax, %r10d
	movq	144(%rsp), %r11
	addl	%eax, %r11d
	movq	152(%rsp), %rcx
	addl	%eax, %ecx
	movq	%rcx, %rax
	cmpq	112(%rsp), %rdi
	jae	.LBB0_35
.LBB0_6:
	movq	%rax, 152(%rsp)
	movslq	%eax, %rcx
	movq	64(%rsp), %rax
	leaq	(%rax,%rcx,4), %r15
	movq	%r11, 144(%rsp)
	movslq	%r11d, %rcx
	leaq	(%rax,%rcx,4), %rcx
	movq	%r10, 136(%rsp)
	movslq	%r10d, %rsi
	leaq	(%rax,%rsi,4), %rsi
	movq	312(%rsp), %rax
	leal	1(%rax,%rdi), %r10d
	leal	2(%rax,%rdi), %r11d
	leal	(%rax,%rdi), %r12d
	addl	$3, %r12d
	movq	%rdi, 72(%rsp)
	addl	%edi, %eax
	imull	%r8d, %eax
	imull	%r8d, %r10d
	imull	%r8d, %r11d
	movq	%r11, 176(%rsp)
	imull	%r8d, %r12d
	movl	%r12d, 52(%rsp)
	movq	%rax, 344(%rsp)
	movslq	%eax, %rdi
	movq	120(%rsp), %rax
	leaq	(%rax,%rdi,4), %r11
	shlq	$2, %rdi
	movq	56(%rsp), %r12
	cmpq	%r12, %rdi
	setb	%dil
	andb	22(%rsp), %dil
	cmpq	%r12, %r11
	setb	24(%rsp)
	movq	%r10, 336(%rsp)
	movslq	%r10d, %r10
	leaq	(%rax,%r10,4), %r11
	movq	%r11, 192(%rsp)
	shlq	$2, %r10
	cmpq	%r12, %r10
	setb	%r10b
	andb	24(%rsp), %r10b
	andb	%dil, %r10b
	cmpq	%r12, 192(%rsp)
	setb	192(%rsp)
	movslq	176(%rsp), %rdi
	leaq	(%rax,%rdi,4), %rax
	shlq	$2, %rdi
	cmpq	%r12, %rdi
	movq	%rbx, 128(%rsp)
	movslq	%ebx, %rdi
	movq	64(%rsp), %r11
	leaq	(%r11,%rdi,4), %rdi
	setb	%bl
	andb	192(%rsp), %bl
	cmpq	%r12, %rax
	setb	%al
	andb	%bl, %al
	andb	%r10b, %al
	movslq	52(%rsp), %r10
	movq	120(%rsp), %r11
	leaq	(%r11,%r10,4), %r11
	shlq	$2, %r10
	cmpq	%r12, %r10
	setb	%r10b
	cmpq	%r12, %r11
	setb	%r11b
	andb	%r10b, %r11b
	andb	%al, %r11b
	movb	%r11b, 23(%rsp)
	movq	168(%rsp), %rax
	movl	%eax, 36(%rsp)
	xorl	%r12d, %r12d
	movq	40(%rsp), %rbx
	.p2align	4
.LBB0_7:
	movq	%r12, %r10
	orq	72(%rsp), %r10
	vxorps	%xmm7, %xmm7, %xmm7
	vxorps	%xmm6, %xmm6, %xmm6
	movq	328(%rsp), %rax
	je	.LBB0_9
	vmovups	(%rax), %ymm6
	vmovups	32(%rax), %ymm7
.LBB0_9:
	vmovups	%ymm6, (%rax)
	vmovups	%ymm7, 32(%rax)
	cmpb	$0, 23(%rsp)
	movq	%r12, 24(%rsp)
	je	.LBB0_26
	movl	%r12d, %r10d
	orl	$1, %r10d
	vmovd	%r10d, %xmm4
	vpbroadcastd	%xmm4, %ymm8
	vxorps	%ymm7, %ymm8, %ymm4
	vxorps	%ymm6, %ymm8, %ymm5
	vorps	%ymm4, %ymm5, %ymm4
	vptest	%ymm4, %ymm4
	je	.LBB0_18
	vpcmpeqd	%ymm6, %ymm8, %ymm4
	vpcmpeqd	%ymm0, %ymm0, %ymm0
	vpxor	%ymm0, %ymm4, %ymm4
	vpcmpeqd	%ymm7, %ymm8, %ymm5
	vpxor	%ymm0, %ymm5, %ymm5
	vblendvps	%ymm5, %ymm8, %ymm7, %ymm7
	vblendvps	%ymm4, %ymm8, %ymm6, %ymm6
	vmovups	%ymm6, (%rax)
	vmovups	%ymm7, 32(%rax)
	movq	80(%rsp), %r10
	cmpq	$0, (%r10)
	jne	.LBB0_42
	movq	184(%rsp), %r10
	movl	36(%rsp), %r12d
	xorl	%r11d, %r11d
	.p2align	4
.LBB0_13:
	movslq	%r12d, %rbx
	shlq	$2, %rbx
	cmpq	%r13, %rbx
	jae	.LBB0_16
	vmovups	(%r9,%rbx), %ymm6
	vmovups	32(%r9,%rbx), %ymm7
.LBB0_15:
	vmovups	(%r10), %ymm0
	vmovups	32(%r10), %ymm1
	vblendvps	%ymm5, %ymm7, %ymm1, %ymm1
	vblendvps	%ymm4, %ymm6, %ymm0, %ymm0
	vmovups	%ymm0, (%r10)
	vmovups	%ymm1, 32(%r10)
	incq	%r11
	addl	%r8d, %r12d
	addq	$64, %r10
	cmpq	%rdx, %r11
	jbe	.LBB0_13
	jmp	.LBB0_18
.LBB0_16:
	vmovd	%r12d, %xmm0
	vpbroadcastd	%xmm0, %ymm0
	vpor	.LCPI0_0(%rip), %ymm0, %ymm6
	vpor	.LCPI0_1(%rip), %ymm0, %ymm7
	vmovdqa	384(%rsp), %ymm1
	vpmaxud	%ymm1, %ymm7, %ymm0
	vpcmpeqd	%ymm0, %ymm7, %ymm0
	vpmaxud	%ymm1, %ymm6, %ymm1
	vpcmpeqd	%ymm1, %ymm6, %ymm1
	vandps	%ymm0, %ymm5, %ymm8
	vandps	%ymm1, %ymm4, %ymm9
	vorps	%ymm8, %ymm9, %ymm0
	vtestps	%ymm0, %ymm0
	jne	.LBB0_55
	vmaskmovps	(%r9,%rbx), %ymm4, %ymm6
	vmaskmovps	32(%r9,%rbx), %ymm5, %ymm7
	jmp	.LBB0_15
	.p2align	4
.LBB0_18:
	movq	80(%rsp), %r10
	cmpq	$0, (%r10)
	jne	.LBB0_36
	vxorps	%xmm2, %xmm2, %xmm2
	movq	184(%rsp), %r10
	vxorps	%xmm6, %xmm6, %xmm6
	vxorps	%xmm5, %xmm5, %xmm5
	vxorps	%xmm7, %xmm7, %xmm7
	vxorps	%xmm8, %xmm8, %xmm8
	vxorps	%xmm15, %xmm15, %xmm15
	vxorps	%xmm13, %xmm13, %xmm13
	vxorps	%xmm11, %xmm11, %xmm11
	xorl	%r12d, %r12d
	movq	40(%rsp), %rbx
	.p2align	4
.LBB0_20:
	vmovaps	%ymm8, 192(%rsp)
	vmovups	(%r10), %ymm12
	vmovaps	%ymm11, %ymm1
	vmovaps	%ymm13, %ymm11
	vmovups	32(%r10), %ymm13
	vbroadcastss	(%r15,%r12), %ymm14
	vmovaps	%ymm15, %ymm10
	vsubps	%ymm12, %ymm14, %ymm15
	vsubps	%ymm13, %ymm14, %ymm14
	vmovaps	%ymm7, %ymm9
	vmovaps	%ymm5, %ymm8
	vmovaps	%ymm6, %ymm7
	vmovaps	%ymm2, %ymm5
	vbroadcastss	(%rcx,%r12), %ymm2
	vsubps	%ymm12, %ymm2, %ymm3
	vsubps	%ymm13, %ymm2, %ymm2
	vbroadcastss	(%rsi,%r12), %ymm0
	vsubps	%ymm12, %ymm0, %ymm6
	vsubps	%ymm13, %ymm0, %ymm0
	vbroadcastss	(%rdi,%r12), %ymm4
	vsubps	%ymm12, %ymm4, %ymm12
	vsubps	%ymm13, %ymm4, %ymm4
	vmovaps	%ymm11, %ymm13
	vmovaps	%ymm1, %ymm11
	vfmadd231ps	%ymm14, %ymm14, %ymm11
	vfmadd231ps	%ymm15, %ymm15, %ymm13
	vmovaps	%ymm10, %ymm15
	vfmadd231ps	%ymm2, %ymm2, %ymm15
	vmovaps	%ymm5, %ymm2
	vmovaps	%ymm7, %ymm1
	vmovaps	%ymm8, %ymm5
	vmovaps	%ymm9, %ymm7
	vmovaps	192(%rsp), %ymm8
	vfmadd231ps	%ymm3, %ymm3, %ymm8
	vfmadd231ps	%ymm0, %ymm0, %ymm7
	vfmadd231ps	%ymm6, %ymm6, %ymm5
	vfmadd231ps	%ymm4, %ymm4, %ymm1
	vmovaps	%ymm1, %ymm6
	vfmadd231ps	%ymm12, %ymm12, %ymm2
	addq	$4, %r12
	addq	$64, %r10
	cmpq	%r12, %r14
	jne	.LBB0_20
.LBB0_21:
	movq	168(%rsp), %rax
	movq	24(%rsp), %r12
	leal	(%rax,%r12), %r11d
	movq	344(%rsp), %rax
	leal	(%rax,%r11), %r10d
	movslq	%r10d, %r10
	shlq	$2, %r10
	cmpq	%rbx, %r10
	jae	.LBB0_37
	vsqrtps	%ymm11, %ymm11
	vsqrtps	%ymm13, %ymm10
	movq	%rbx, %rax
	movq	336(%rsp), %rbx
	addl	%r11d, %ebx
	movslq	%ebx, %rbx
	movq	320(%rsp), %r12
	vmovups	%ymm10, (%r12,%r10)
	shlq	$2, %rbx
	vmovups	%ymm11, 32(%r12,%r10)
	cmpq	%rax, %rbx
	jae	.LBB0_38
	vsqrtps	%ymm8, %ymm0
	vsqrtps	%ymm15, %ymm1
	movq	176(%rsp), %r10
	addl	%r11d, %r10d
	movslq	%r10d, %r10
	vmovups	%ymm0, (%r12,%rbx)
	shlq	$2, %r10
	vmovups	%ymm1, 32(%r12,%rbx)
	cmpq	%rax, %r10
	jae	.LBB0_39
	movq	%rax, %rbx
	vsqrtps	%ymm5, %ymm0
	vsqrtps	%ymm7, %ymm1
	addl	52(%rsp), %r11d
	movslq	%r11d, %r11
	vmovups	%ymm0, (%r12,%r10)
	shlq	$2, %r11
	vmovups	%ymm1, 32(%r12,%r10)
	cmpq	%rax, %r11
	jae	.LBB0_40
	vsqrtps	%ymm2, %ymm0
	vsqrtps	%ymm6, %ymm1
	vmovups	%ymm0, (%r12,%r11)
	vmovups	%ymm1, 32(%r12,%r11)
	incl	48(%rsp)
	movq	24(%rsp), %r12
	addq	$16, %r12
	addl	$16, 36(%rsp)
	cmpq	160(%rsp), %r12
	jb	.LBB0_7
	jmp	.LBB0_5
.LBB0_26:
	vxorps	%xmm10, %xmm10, %xmm10
	xorl	%r11d, %r11d
	movl	36(%rsp), %eax
	vxorps	%xmm11, %xmm11, %xmm11
	vxorps	%xmm8, %xmm8, %xmm8
	vxorps	%xmm15, %xmm15, %xmm15
	vxorps	%xmm5, %xmm5, %xmm5
	vxorps	%xmm7, %xmm7, %xmm7
	vxorps	%xmm2, %xmm2, %xmm2
	vxorps	%xmm6, %xmm6, %xmm6
	.p2align	4
.LBB0_27:
	cmpl	%r8d, %r11d
	jge	.LBB0_34
	movq	152(%rsp), %r10
	addl	%r11d, %r10d
	movslq	%r10d, %r10
	shlq	$2, %r10
	movq	56(%rsp), %rbx
	cmpq	%rbx, %r10
	jae	.LBB0_47
	movl	%eax, 192(%rsp)
	movq	%r11, %rax
	movq	144(%rsp), %r11
	addl	%eax, %r11d
	movslq	%r11d, %r11
	shlq	$2, %r11
	cmpq	%rbx, %r11
	jae	.LBB0_48
	movq	%r11, 352(%rsp)
	movq	136(%rsp), %r11
	addl	%eax, %r11d
	movslq	%r11d, %rbx
	shlq	$2, %rbx
	cmpq	56(%rsp), %rbx
	jae	.LBB0_49
	movq	%rax, 304(%rsp)
	movq	128(%rsp), %r11
	addl	%eax, %r11d
	movslq	%r11d, %r12
	shlq	$2, %r12
	cmpq	56(%rsp), %r12
	jae	.LBB0_51
	movl	192(%rsp), %eax
	movslq	%eax, %r11
	shlq	$2, %r11
	cmpq	%r13, %r11
	jae	.LBB0_52
	movq	64(%rsp), %rax
	vmovss	(%rax,%r10), %xmm0
	movq	352(%rsp), %r10
	vmovss	(%rax,%r10), %xmm1
	vmovaps	%ymm2, 352(%rsp)
	vmovss	(%rax,%rbx), %xmm2
	vmovups	(%r9,%r11), %ymm3
	vmovups	32(%r9,%r11), %ymm4
	vbroadcastss	%xmm0, %ymm0
	vsubps	%ymm3, %ymm0, %ymm12
	vsubps	%ymm4, %ymm0, %ymm0
	vbroadcastss	%xmm1, %ymm1
	vsubps	%ymm3, %ymm1, %ymm13
	vsubps	%ymm4, %ymm1, %ymm1
	vbroadcastss	%xmm2, %ymm2
	vsubps	%ymm3, %ymm2, %ymm14
	vsubps	%ymm4, %ymm2, %ymm2
	vmovaps	%ymm15, %ymm9
	vbroadcastss	(%rax,%r12), %ymm15
	movl	192(%rsp), %eax
	vsubps	%ymm3, %ymm15, %ymm3
	vsubps	%ymm4, %ymm15, %ymm4
	vmovaps	%ymm9, %ymm15
	vfmadd231ps	%ymm0, %ymm0, %ymm11
	vfmadd231ps	%ymm12, %ymm12, %ymm10
	vfmadd231ps	%ymm1, %ymm1, %ymm15
	vfmadd231ps	%ymm13, %ymm13, %ymm8
	vfmadd231ps	%ymm2, %ymm2, %ymm7
	vmovaps	352(%rsp), %ymm2
	vfmadd231ps	%ymm14, %ymm14, %ymm5
	vfmadd231ps	%ymm4, %ymm4, %ymm6
	vfmadd231ps	%ymm3, %ymm3, %ymm2
	movq	304(%rsp), %r11
	incl	%r11d
	addl	%r8d, %eax
	movq	80(%rsp), %r10
	cmpq	$0, (%r10)
	movq	40(%rsp), %rbx
	movq	24(%rsp), %r12
	je	.LBB0_27
	jmp	.LBB0_53
.LBB0_34:
	vmovaps	%ymm10, %ymm13
	jmp	.LBB0_21
	.p2align	4
.LBB0_35:
	movq	104(%rsp), %r10
	incq	%r10
	xorl	%ecx, %ecx
	movq	248(%rsp), %rbx
	cmpq	%rbx, %r10
	movl	$0, %esi
	cmoveq	%rsi, %r10
	sete	%cl
	movq	96(%rsp), %rax
	addq	%rcx, %rax
	movq	264(%rsp), %rsi
	incq	%rsi
	movq	256(%rsp), %rcx
	cmpq	%rcx, %rsi
	movq	240(%rsp), %r15
	jb	.LBB0_4
	jmp	.LBB0_46
.LBB0_36:
	movl	$3, %eax
	jmp	.LBB0_43
.LBB0_37:
	movl	$10, %eax
	movabsq	$25769803776, %rcx
	xorl	%edx, %edx
	jmp	.LBB0_45
.LBB0_38:
	movabsq	$72057594037927941, %rax
	addq	$6, %rax
	movabsq	$25769803776, %rcx
	xorl	%edx, %edx
	movq	%rbx, %r10
	jmp	.LBB0_44
.LBB0_39:
	movabsq	$144115188075855878, %rax
	addq	$6, %rax
	movabsq	$25769803776, %rcx
	xorl	%edx, %edx
	jmp	.LBB0_44
.LBB0_40:
	movabsq	$216172782113783815, %rax
	addq	$6, %rax
	movabsq	$25769803776, %rcx
.LBB0_41:
	xorl	%edx, %edx
	movq	%r11, %r10
	jmp	.LBB0_44
.LBB0_42:
	movl	$1, %eax
.LBB0_43:
	movl	$65535, %edx
	xorl	%ecx, %ecx
	xorl	%r10d, %r10d
.LBB0_44:
	movq	24(%rsp), %r12
.LBB0_45:
	orq	%rax, %rcx
	xorl	%eax, %eax
	tzcntq	%rdx, %rax
	shll	$24, %eax
	orq	%rcx, %rax
	movq	272(%rsp), %rcx
	movq	%rax, (%rcx)
	movq	%r10, 8(%rcx)
	movq	%r12, 16(%rcx)
	movq	72(%rsp), %rax
	movq	%rax, 24(%rcx)
	movq	$0, 32(%rcx)
	movq	104(%rsp), %rax
	movq	%rax, 40(%rcx)
	movq	96(%rsp), %rax
	movq	%rax, 48(%rcx)
	movq	$0, 56(%rcx)
	movq	160(%rsp), %rax
	movq	%rax, 64(%rcx)
	movq	112(%rsp), %rax
	movq	%rax, 72(%rcx)
	movq	$1, 80(%rcx)
	movl	48(%rsp), %eax
	movl	%eax, 88(%rcx)
.LBB0_46:
	leaq	-40(%rbp), %rsp
	popq	%rbx
	popq	%r12
	popq	%r13
	popq	%r14
	popq	%r15
	popq	%rbp
	vzeroupper
	retq
.LBB0_47:
	movl	$4, %eax
	jmp	.LBB0_50
.LBB0_48:
	movq	%r11, %r10
	movabsq	$72057594037927941, %rax
	jmp	.LBB0_50
.LBB0_49:
	movq	%rbx, %r10
	movabsq	$144115188075855878, %rax
.LBB0_50:
	movabsq	$30064771072, %rcx
	jmp	.LBB0_54
.LBB0_51:
	movq	%r12, %r10
	movabsq	$216172782113783815, %rax
	movabsq	$30064771072, %rcx
	movq	24(%rsp), %r12
	jmp	.LBB0_54
.LBB0_52:
	movl	$8, %eax
	movabsq	$34359738368, %rcx
	jmp	.LBB0_41
.LBB0_53:
	movl	$9, %eax
	xorl	%ecx, %ecx
	xorl	%r10d, %r10d
.LBB0_54:
	movl	$65535, %edx
	jmp	.LBB0_45
.LBB0_55:
	vxorps	%xmm0, %xmm0, %xmm0
	vpcmpgtd	%ymm9, %ymm0, %ymm1
	vpcmpgtd	%ymm8, %ymm0, %ymm0
	vpackssdw	%ymm0, %ymm1, %ymm0
	vextracti128	$1, %ymm0, %xmm1
	vpacksswb	%xmm1, %xmm0, %xmm0
	vpshufd	$216, %xmm0, %xmm0
	vpmovmskb	%xmm0, %edx
	leal	65536(%rdx), %eax
	tzcntl	%eax, %eax
	vmovdqa	%ymm6, 416(%rsp)
	vmovdqa	%ymm7, 448(%rsp)
	andl	$15, %eax
	movslq	416(%rsp,%rax,4), %r10
	shlq	$2, %r10
	movl	$2, %eax
	movabsq	$34359738368, %rcx
	jmp	.LBB0_44
.Lfunc_end0:
	.size	quern_run, .Lfunc_end0-quern_run

	.section	".note.GNU-stack","",@progbits
