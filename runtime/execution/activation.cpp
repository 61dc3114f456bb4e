#include "runtime/execution/activation.hpp"

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

Activation::Activation(const Thread& thread) : thread_(&thread), awaits_lock_(thread.compiled.is_about_to_lock) {
  if (thread.frame != nullptr) move_to(thread.view(thread.frame));
}

void Activation::move_to(Frame* frame) {
  frame_ = frame->is_sentinel() ? nullptr : frame;
  scope_ = nullptr;
  if (frame->marks_compiled_run()) move_to(CompiledFrame(thread_->view(frame->last_compiled())));
}

void Activation::move_to(CompiledFrame compiled) {
  if (!compiled) return move_to(frame_->caller());
  compiled_ = compiled;
  scope_ = &compiled.code().scopes[compiled.site().scope];
}

Activation& Activation::operator++() {
  if (scope_ == nullptr) {
    move_to(frame_->caller());
    return *this;
  }
  compiled_locks_above_ += scope_lock_count();
  awaits_lock_ = false;
  if (scope_->caller != Scope::kNoCaller) {
    scope_ = &compiled_.code().scopes[scope_->caller];
  } else {
    move_to(compiled_.caller());
  }
  return *this;
}

bool is_inspected(const Method& method) {
  return (method.name == "executePrivileged" || method.name == "runWith") && method.holder->name.starts_with("java/");
}

Object* Activation::reference_argument(uint16_t slot) const {
  if (scope_ == nullptr) return Ref::from_bits(frame_->locals()[slot]).get();
  for (const KeptValue& value : scope_->values.in(compiled_.code().values)) {
    if (value.place == slot) return Ref::from_bits(static_cast<uint32_t>(compiled_.read(value))).get();
  }
  return nullptr;
}

std::vector<Object*> Activation::locked_objects() const {
  const auto offset = reinterpret_cast<std::byte*>(frame_) - thread_->view(thread_->host_frames_base());
  const uint32_t tag = scope_ != nullptr ? LockRecord::kCompiledFrame : static_cast<uint32_t>(offset);
  uint32_t skip = scope_ != nullptr ? compiled_locks_above_ : 0;
  std::vector<Object*> objects;
  for (auto record = thread_->locks.rbegin(); record != thread_->locks.rend(); ++record) {
    if (scope_ != nullptr && objects.size() == scope_lock_count()) break;
    if (record->frame != tag) continue;
    if (skip > 0) {
      skip--;
    } else {
      objects.push_back(record->object.get());
    }
  }
  return objects;
}

}  // namespace heddle::runtime
