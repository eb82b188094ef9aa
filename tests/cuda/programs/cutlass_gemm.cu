/* A warp-specialised TMA and wgmma GEMM from CUTLASS's collective builder, on a 2x1 cluster. */
#include "program.cuh"

#include <cute/tensor.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

constexpr int m = 256;
constexpr int n = 256;
constexpr int k = 512;
constexpr int alignment = 8;

using element = cutlass::half_t;
using rows = cutlass::layout::RowMajor;
using columns = cutlass::layout::ColumnMajor;
using tile = cute::Shape<cute::_128, cute::_128, cute::_64>;
using cluster = cute::Shape<cute::_2, cute::_1, cute::_1>;

using epilogue = cutlass::epilogue::collective::CollectiveBuilder<
    cutlass::arch::Sm90, cutlass::arch::OpClassTensorOp, tile, cluster,
    cutlass::epilogue::collective::EpilogueTileAuto, float, float, element, rows, alignment,
    element, rows, alignment, cutlass::epilogue::TmaWarpSpecializedCooperative>::CollectiveOp;

/* With fewer stages than steps, the ring goes round. */
using mainloop = cutlass::gemm::collective::CollectiveBuilder<
    cutlass::arch::Sm90, cutlass::arch::OpClassTensorOp, element, rows, alignment, element, columns,
    alignment, float, tile, cluster, cutlass::gemm::collective::StageCount<3>,
    cutlass::gemm::KernelTmaWarpSpecializedCooperative>::CollectiveOp;

using gemm = cutlass::gemm::device::GemmUniversalAdapter<
    cutlass::gemm::kernel::GemmUniversal<cute::Shape<int, int, int, int>, mainloop, epilogue>>;

static auto stride_of(int64_t leading)
{
    return cute::make_stride(leading, cute::_1(), int64_t{0});
}

int main()
{
    const buffer<element> a(m * k, random_float);
    const buffer<element> b(k * n, random_float);
    const buffer<element> c(m * n, random_float);
    const buffer<element> d(m * n);
    const gemm::Arguments arguments = {
        cutlass::gemm::GemmUniversalMode::kGemm,
        {m, n, k, 1},
        {a.data(), stride_of(k), b.data(), stride_of(k)},
        {{1.5F, -0.75F}, c.data(), stride_of(n), d.data(), stride_of(n)}};
    const buffer<char> workspace(gemm::get_workspace_size(arguments) + 1);
    const cutlass::Status status = gemm()(arguments, workspace.data());
    std::printf("status: %s\n", cutlassGetStatusString(status));
    d.print("256x256x512");
}
