/* Puts and gets. OpenSHMEM: shmem_put, shmem_get, shmem_put_signal, and their nbi forms.
 *
 * Every source is read at once. That is as good as later, since the checker reports whatever
 * could have changed it meanwhile. */
#include <drywarp/shmem.h>
#include <string.h>

#include "isa/instruction.h"
#include "shmem/network.h"
#include "shmem/symmetric.h"

static dw_demand demand_of(const dw_thread *self, const char *what, dw_shmem_extent extent,
                           uint32_t spaces)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(extent.count, extent.element_bytes, &bytes)) {
        dw_fail(self, DW_KIND_OUT_OF_BOUNDS, "%s of %zu elements is out of bounds", what,
                extent.count);
    }
    return (dw_demand){what, bytes, (uint32_t)extent.alignment, spaces};
}

static void touch_near(dw_thread *self, const dw_place *place, dw_access_kind kind)
{
    if (place->space == DW_SPACE_LOCAL) {
        dw_access_registers(self, place->host, place->bytes, kind);
    } else {
        dw_begin_weak(self, place, &(dw_access){.kind = kind, .aggregate = true, .opaque = true},
                      NULL);
    }
}

static bool is_one_word(const dw_place *place)
{
    return (place->bytes == sizeof(uint32_t) || place->bytes == sizeof(uint64_t)) &&
           (uintptr_t)place->host % place->bytes == 0;
}

/* Nobody can watch a local variable until the quiet, nor reach it over a network. */
static void require_lasting(const dw_thread *self, const dw_place *place, const char *what)
{
    if (place->space == DW_SPACE_LOCAL || place->space == DW_SPACE_PEER_SHARED) {
        dw_diagnosis *diagnosis =
            dw_blame(dw_actor_of(self), DW_KIND_WRONG_SPACE,
                     "%s is %s, and must be in global memory or the caller's own shared memory",
                     what, dw_name_place(place, self->cta).text);
        dw_help(diagnosis, "use the blocking form, which takes any memory");
        dw_cluster_abort(self->cluster);
    }
}

static bool overlap(const dw_place *a, const dw_place *b)
{
    return (uintptr_t)a->host < (uintptr_t)b->host + b->bytes &&
           (uintptr_t)b->host < (uintptr_t)a->host + a->bytes;
}

static _Noreturn void reject_overlap(const dw_thread *self, const char *what, const dw_place *place,
                                     const char *other)
{
    dw_diagnosis *diagnosis =
        dw_blame(dw_actor_of(self), DW_KIND_COPY_OVERLAP, "%s, at %s, overlaps its %s", what,
                 dw_name_place(place, self->cta).text, other);
    dw_help(diagnosis, "give the two separate bytes");
    dw_cluster_abort(self->cluster);
}

/* A gather in place sends each PE's part to every PE, and so also onto itself, which changes
 * nothing. After any other overlap the data would depend on the order of copying. */
static bool is_in_place(const dw_thread *self, const dw_place *to, const dw_place *from,
                        const char *what)
{
    const bool in_place = to->host == from->host && !self->cluster->run->config.strict;
    if (!in_place && overlap(to, from)) {
        reject_overlap(self, what, to, "source");
    }
    return in_place;
}

/* Gives a put its two ends, and returns its data; NULL if it has none to move. */
static const void *prepare_put(dw_thread *self, dw_remote *put, bool nbi, volatile void *to,
                               const volatile void *from, dw_shmem_extent extent)
{
    if (extent.count == 0) {
        return NULL;
    }
    put->to = dw_locate_remote(self, to, (int32_t)put->pe,
                               demand_of(self, put->operation.name, extent, DW_SPACE_GLOBAL));
    const dw_place source =
        dw_locate_near(self, from, demand_of(self, "a put's read", extent, DW_SPACE_ANY));
    if (is_in_place(self, &put->to, &source, "a put's destination")) {
        touch_near(self, &source, DW_READ);
        put->to = (dw_place){0};
        return NULL;
    }
    /* rocSHMEM sends its flags from a local variable: so little travels within the request. */
    const bool is_inline =
        source.space == DW_SPACE_LOCAL && (extent.count == 1 || source.bytes <= sizeof(uint64_t));
    if (nbi && !is_inline && source.space != DW_SPACE_CONSTANT) {
        require_lasting(self, &source, "the source of an nbi put");
        put->from = source;
    } else {
        touch_near(self, &source, DW_READ);
    }
    return source.host;
}

/* By the specification only an atomic may set what a PE waits for, but rocSHMEM uses a put. */
static void send_put(dw_thread *self, dw_remote *put, const void *data)
{
    if (!is_one_word(&put->to) || self->cluster->run->config.strict) {
        dw_network_send(self, put, data, NULL);
        return;
    }
    const dw_word_update update = {.operation = DW_EXCH, .value = dw_peek(data, put->to.bytes)};
    dw_aim_at_word(put, &put->to, &update);
    put->is_put = true;
    put->to = (dw_place){0};
    dw_network_send(self, put, NULL, &update);
}

void dw_op_shmem_put(const dw_site *site, bool nbi, volatile void *to, const volatile void *from,
                     dw_shmem_extent extent, int32_t pe)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_remote put = {.operation.name = "a put", .pe = (uint32_t)pe};
    dw_require_pe(self, pe, put.operation.name);
    const void *data = prepare_put(self, &put, nbi, to, from, extent);
    if (data != NULL) {
        send_put(self, &put, data);
    }
}

void dw_op_shmem_p(const dw_site *site, dw_type type, volatile void *to, uint64_t value, int32_t pe)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_remote put = {.operation.name = "a put",
                         .pe = (uint32_t)pe,
                         .to = dw_locate_remote(self, to, pe, dw_word_demand("a put", type))};
        send_put(self, &put, &value);
    }
}

void dw_op_shmem_put_signal(const dw_site *site, bool nbi, dw_operation operation,
                            volatile void *to, const volatile void *from, dw_shmem_extent extent,
                            volatile uint64_t *signal, uint64_t value, int32_t pe)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_remote put = {.operation.name = "a put with signal", .pe = (uint32_t)pe};
    const dw_word_update update = {operation, DW_TYPE_U64, value, 0};
    const dw_place word =
        dw_locate_remote(self, signal, pe, dw_word_demand("a put's signal", DW_TYPE_U64));
    const void *data = prepare_put(self, &put, nbi, to, from, extent);
    if (data != NULL && overlap(&word, &put.to)) {
        reject_overlap(self, "a put's signal", &word, "data");
    }
    dw_aim_at_word(&put, &word, &update);
    dw_network_send(self, &put, data, &update);
}

void dw_op_shmem_get(const dw_site *site, bool nbi, volatile void *to, const volatile void *from,
                     dw_shmem_extent extent, int32_t pe)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_require_pe(self, pe, "a get");
    if (extent.count == 0) {
        return;
    }
    const dw_remote get = {
        .operation.name = "a get",
        .pe = (uint32_t)pe,
        .gets = true,
        .from = dw_locate_remote(self, from, pe, demand_of(self, "a get", extent, DW_SPACE_GLOBAL)),
        .to =
            dw_locate_near(self, to, demand_of(self, "a get's write", extent, DW_SPACE_WRITABLE))};
    if (is_in_place(self, &get.to, &get.from, "a get's destination")) {
        touch_near(self, &get.from, DW_READ);
        return;
    }
    if (nbi) {
        require_lasting(self, &get.to, "the destination of an nbi get");
        dw_network_send(self, &get, get.from.host, NULL);
        return;
    }
    touch_near(self, &get.from, DW_READ);
    touch_near(self, &get.to, DW_WRITE);
    memcpy(get.to.host, get.from.host, get.to.bytes);
}

uint64_t dw_op_shmem_g(const dw_site *site, dw_type type, const volatile void *from, int32_t pe)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    const dw_place place = dw_locate_remote(self, from, pe, dw_word_demand("a get", type));
    dw_begin_weak(self, &place, &(dw_access){.kind = DW_READ}, DW_KERNEL_FRAMES(self));
    return dw_peek(place.host, place.bytes);
}
