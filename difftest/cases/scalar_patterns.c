#include "scalar_forms.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): patterns are made of parts */

#define INTEGER "{u,s}{16,32,64}"
#define ANY_INTEGER "{u,s}{8,16,32,64}"
#define WORD "{u32,s32}"
#define ROUNDED "{rn,rz,rm,rp}"
#define TO_WHOLE "{rni,rzi,rmi,rpi}"
#define ORDER "{eq,ne,lt,le,gt,ge}"
#define FLOAT_ORDER "{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}"
#define MIXED "{u32.u32.u32,s32.s32.s32,u32.s32.u32,s32.u32.s32}"
#define CARRY_OUT "; addc.u32 $w, 0, 0"

const char *const *scalar_integer_patterns(void)
{
    static const char *const patterns[] = {
        "{add,sub,div,rem,min,max}." INTEGER " $d, $a, $b",
        "{div,rem}." INTEGER " $d, $a, {1,7}",
        "{add,sub}.sat.s32 $d, $a, $b",
        "{add,min,max}.{u,s}16x2 $d, $a, $b",
        "{min,max}.relu.{s32,s16x2} $d, $a, $b",
        "{abs,neg}.s{16,32,64} $d, $a",
        "mul.{lo,hi}." INTEGER " $d, $a, $b",
        "{mad.lo,mad.hi,sad}." INTEGER " $d, $a, $b, $c",
        "mul.wide.{u,s}{16 $w,32 $x}, $a, $b",
        "mad.wide.{u,s}16 $w, $a, $b, $y",
        "mad.wide.{u,s}32 $x, $a, $b, $z",
        "mul24.{lo,hi}." WORD " $d, $a, $b",
        "mad24.{lo,hi}." WORD " $d, $a, $b, $c",
        "{mad,mad24}.hi.sat.s32 $d, $a, $b, $c",
        "{dp4a,dp2a.lo,dp2a.hi}." WORD "." WORD " $d, $a, $b, $c",
        "{add,sub}.cc.{u,s}{32,64} $d, $a, $b" CARRY_OUT,
        "mad.{lo,hi}.cc.{u,s}{32,64} $d, $a, $b, $c" CARRY_OUT,
        "{add,sub}.cc.u32 $w, $y, $n; {addc,subc}{,.cc}.{u32,s64} $d, $a, $b" CARRY_OUT,
        "add.cc.u32 $w, $y, $n; madc.{lo,hi}{,.cc}.{u,s}{32,64} $d, $a, $b, $c" CARRY_OUT,
        NULL};
    return patterns;
}

const char *const *scalar_bit_patterns(void)
{
    static const char *const patterns[] = {
        "{and,or,xor}.b{16,32,64} $d, $a, $b",
        "{not,cnot}.b{16,32,64} $d, $a",
        "setp.lt.u32 $q, $a, $b; {and,or,xor}.pred $p, $q, $t",
        "not.pred $p, $t",
        "lop3.b32 $d, $a, $b, $c, {0,1,0x1A,0x40,0x80,0x96,0xCA,0xE8,0xEA,0xFE,0xFF}",
        "lop3.{and,or}.b32 $d|$p, $a, $b, $c, {0x80,0x28}, $t",
        "shl.b{16,32,64} $d, $a, {$n,0,15,16,32,64}",
        "shr.{b,u,s}{16,32,64} $d, $a, {$n,15,32,64}",
        "shf.{l,r}.{clamp,wrap}.b32 $d, $a, $b, {$n,0,32}",
        "prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16} $d, $a, $b, $c",
        "{popc,clz}.b{32,64} $w, $a",
        "brev.b{32,64} $d, $a",
        "bfind{,.shiftamt}.{u,s}{32,64} $w, $a",
        "and.b32 $w, $n, 31; fns.b32 $d, $a, $w, {$m,$b,0,1,-1,-3}",
        "bfe.{u,s}{32,64} $d, $a, {$n,28}, {$m,8}",
        "bfi.b{32,64} $d, $a, $b, {$n,28}, {$m,8}",
        "szext.{clamp,wrap}." WORD " $d, $a, $n",
        "bmsk.{clamp,wrap}.b32 $d, $n, $m",
        NULL};
    return patterns;
}

const char *const *scalar_comparison_patterns(void)
{
    static const char *const patterns[] = {
        "setp.{eq,ne}.b{16,32,64} $p, $a, $b", "setp." ORDER "." INTEGER " $p, $a, $b",
        "setp.{lo,ls,hi,hs}.u{16,32,64} $p, $a, $b",
        "setp." FLOAT_ORDER ".{f16,ftz.f16,bf16,f32,ftz.f32,f64} $p, $a, $b",
        "setp.{lt,equ}{,.ftz}.f16x2 $p|$q, $a, $b", "setp.{ge,neu}.{bf16x2,f32} $p|$q, $a, $b",
        "setp.le.{and,or,xor}.{s32,f16x2} $p|$q, $a, $b, {,!}$t",
        "set.ne.{u32,s32,f32,f16,bf16}.{b16,u32,s64,f32,f64} $D, $a, $b",
        "set.{gt,leu}.{u16,s16,u32,s32}.{f16,bf16} $D, $a, $b",
        /* ptxas 13.0 would widen this result to 32 bits without clearing the upper half. */
        "set.lt.{f16,bf16,ftz.f16}.f16 $D, $a, $b; not.b16 $d, $d",
        "set.lt.ftz.{u32,f32,f16}.f32 $D, $a, $b",
        "set.{eq,gtu}{,.ftz}.{f16x2,u32,s32}.f16x2 $D, $a, $b",
        "set.{ne,geu}.{bf16x2,u32,s32}.bf16x2 $D, $a, $b",
        "set.lt.{and,or,xor}.u32.{s32,f16x2} $D, $a, $b, {,!}$t",
        "selp.{b16,u32,s64,f32,f64} $d, $a, $b, $t",
        "slct.{b16,u32,s64,f32,f64}.{s32,f32} $D, $A, $B, $c", "slct.ftz.b32.f32 $D, $A, $B, $c",
        "testp.{finite,infinite,number,notanumber,normal,subnormal}.f{32,64} $p, $a", NULL};
    return patterns;
}

const char *const *scalar_float_patterns(void)
{
    static const char *const patterns[] = {
        "{add,sub,mul}{,.rn,.rz,.rm,.rp}{,.ftz}{,.sat}.f32 $d, $a, $b",
        "{add,sub,mul}{,.rn,.rz,.rm,.rp}.f64 $d, $a, $b",
        "{fma,mad}." ROUNDED "{,.ftz}{,.sat}.f32 $d, $a, $b, $c",
        "{fma,mad}." ROUNDED ".f64 $d, $a, $b, $c",
        "div." ROUNDED ".{f32,ftz.f32,f64} $d, $a, $b",
        "{rcp,sqrt}." ROUNDED ".{f32,ftz.f32,f64} $d, $a",
        "{abs,neg}.{f32,ftz.f32,f64,f16,ftz.f16,f16x2,ftz.f16x2,bf16,bf16x2} $d, $a",
        "copysign.f{32,64} $d, $a, $b",
        "{min,max}{,.ftz}{,.NaN}{,.xorsign.abs}.{f32,f16,f16x2} $d, $a, $b",
        "{min,max}{,.NaN}{,.xorsign.abs}.bf16{,x2} $d, $a, $b",
        "{min,max}.f64 $d, $a, $b",
        "{add,sub,mul}{,.rn}{,.ftz}{,.sat}.f16{,x2} $d, $a, $b",
        "{add,sub,mul}{,.rn}.bf16{,x2} $d, $a, $b",
        "fma.rn{,.ftz}{,.sat,.relu}.f16{,x2} $d, $a, $b, $c",
        "fma.rn{,.oob}{,.relu}.bf16{,x2} $d, $a, $b, $c",
        "fma.rn.oob{,.relu,.sat}.f16{,x2} $d, $a, $b, $c",
        NULL};
    return patterns;
}

const char *const *scalar_approximate_patterns(void)
{
    static const char *const patterns[] = {
        "div.{approx,full}{,.ftz}.f32 $d, $a, $b",
        "{rcp,sqrt,rsqrt,sin,cos,lg2,ex2}.approx{,.ftz}.f32 $d, $a",
        "tanh.approx.{f32,f16,f16x2,bf16,bf16x2} $d, $a",
        "ex2.approx.{f16,ftz.bf16}{,x2} $d, $a",
        "{rcp.approx.ftz,rsqrt.approx.ftz,rsqrt.approx}.f64 $d, $a",
        NULL};
    return patterns;
}

/* A result that is finite and not zero gives only its sign, and 1. */
#define KIND(n, result, sign)                                                                      \
    "; testp.finite.f" n " %p, " result "; setp.ne.and.f" n " %p, " result                         \
    ", 0.0, %p; @%p and.b" n " " result ", " result ", " sign "; @%p or.b" n " " result            \
    ", " result ", 1; mov.b" n " $d, " result

const char *const *scalar_approximate_kind_patterns(void)
{
    static const char *const patterns[] = {
        "div.{approx,full}{,.ftz}.f32 %d, $a, $b" KIND("32", "%d", "1 << 31"),
        "{rcp,sqrt,rsqrt,sin,cos,lg2,ex2}.approx{,.ftz}.f32 %d, $a" KIND("32", "%d", "1 << 31"),
        "tanh.approx.f32 %d, $a" KIND("32", "%d", "1 << 31"),
        "{rcp.approx.ftz,rsqrt.approx.ftz,rsqrt.approx}.f64 %x, $a" KIND("64", "%x", "1 << 63"),
        NULL};
    return patterns;
}

const char *const *scalar_conversion_patterns(void)
{
    static const char *const patterns[] = {
        "cvt." ANY_INTEGER "." ANY_INTEGER " $D, $a",
        "cvt.sat.{u8,s8}.{u16,s16,u32,s32,u64,s64} $D, $a",
        "cvt.sat.{u16,s16}.{u32,s32,u64,s64} $D, $a",
        "cvt.sat.{u32,s32}.{u64,s64} $D, $a",
        "cvt.sat.{s8.u8,s16.u16,s32.u32,s64.u64,u32.s32,u64.s64,u64.s32} $D, $a",
        "cvt.sat.{u8.s8,u16.s8,u32.s8,u64.s8,u16.s16,u32.s16,u64.s16} $D, $a",
        "cvt." TO_WHOLE "." ANY_INTEGER ".{f16,f32,f64} $D, $a",
        "cvt." TO_WHOLE "." INTEGER ".bf16 $D, $a",
        "cvt.{rmi.ftz,rpi.ftz.sat}." ANY_INTEGER ".f32 $D, $a",
        "cvt.rzi.{u8,s8,s16}.f32 $w, $a",
        "cvt." ROUNDED ".{f16,f32,f64}." ANY_INTEGER " $D, $a",
        "cvt." ROUNDED ".bf16." INTEGER " $D, $a",
        "cvt.rn.{sat.f16,sat.f32,sat.f64,ftz.f32}.{s32,u64} $D, $a",
        "cvt{,.rni,.rzi,.rmi,.rpi}{,.sat}.{f16.f16,f32.f32,ftz.f32.f32,f64.f64} $D, $a",
        "cvt{,.rni,.rzi,.rmi,.rpi}.bf16.bf16 $D, $a",
        "cvt." ROUNDED "{,.sat}.{f16.f32,ftz.f16.f32,f16.f64,f32.f64,ftz.f32.f64} $D, $a",
        "cvt." ROUNDED ".{bf16.f32,ftz.bf16.f32,bf16.f64,bf16.f16,f16.bf16} $D, $a",
        "cvt{,.sat}.{f32.f16,ftz.f32.f16,f64.f16,f64.f32,ftz.f64.f32} $D, $a",
        "cvt.{f32,ftz.f32,f64,f16}.bf16 $D, $a",
        "cvt.{bf16.f16,rn.f32.bf16,rp.ftz.f32.bf16,rz.f64.bf16} $D, $a",
        "cvt.{rn,rz}{.relu,.satfinite,.relu.satfinite}.{f16,bf16}.f32 $D, $a",
        "cvt.{rn,rz}{,.relu}{,.satfinite}.{f16,bf16}x2.f32 $D, $a, $b",
        "cvt.{rn,rz}{,.relu}.tf32.f32 $D, $a",
        "cvt.rna{,.satfinite}.tf32.f32 $D, $a",
        "cvt.rn.satfinite{,.relu}.{e4m3,e5m2}x2.f32 $D, $a, $b",
        "cvt.rn.satfinite{,.relu}.{e4m3,e5m2}x2.f16x2 $D, $a",
        "cvt.rn{,.relu}.f16x2.{e4m3,e5m2}x2 $D, $a",
        "cvt.pack.sat.{u,s}16.s32 $w, $a, $b",
        "cvt.pack.sat.{u,s}{2,4,8}.s32.b32 $w, $a, $b, $c",
        NULL};
    return patterns;
}

const char *const *scalar_video_patterns(void)
{
    static const char *const patterns[] = {
        "v{add,sub,absdiff,min,max}." MIXED " $d, $a, $b",
        "v{add,sub,absdiff,min,max}.s32.{s32.s32,u32.s32,u32.u32}.sat $d, $a, $b",
        "v{add,sub,absdiff}.{u32.u32.u32,s32.s32.s32,s32.s32.s32.sat}.add $d, $a, $b, $c",
        "v{add,sub}.{u32.u32.u32,s32.s32.s32,s32.u32.s32.sat} $d, $a.b1, $b.h1",
        "v{shl,shr}.{u32.u32,s32.s32,u32.s32}.u32.{clamp,wrap} $d, $a, $n",
        "v{shl,shr}.u32.u32.u32.{clamp,wrap}.add $d, $a{,.h0}, $n{,.b0}, $c",
        "vset.{u32.u32,s32.u32}." ORDER " $d, $a, $b",
        "vset.s32.s32.lt.add $d, $a.b3, $b.h0, $c",
        "v{add,sub,avrg,absdiff,min,max}{2,4}.{u32.u32.u32,s32.s32.s32}{,.sat,.add} $d, $a, $b, $c",
        "v{sub,avrg}2.u32.s32.u32{.sat,.add} $d{,.h1}, $a.h02, $b.h13, $c",
        "v{sub,avrg}4.s32.u32.s32{.sat,.add} $d{,.b20}, $a.b7150, $b.b2266, $c",
        "vset{2,4}.{u32.u32,s32.s32}.{eq,lt,ge}{,.add} $d, $a, $b, $c",
        "vset4.u32.s32.gt $d.b31, $a.b0123, $b, $c",
        NULL};
    return patterns;
}

/* NOLINTEND(bugprone-suspicious-missing-comma) */
