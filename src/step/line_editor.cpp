#include "src/step/line_editor.hpp"

#include <histedit.h>

#include <cerrno>
#include <clocale>

namespace {

constexpr int kHistorySize = 1000;

/// It lasts as long as the process, and the terminal is as it was between lines.
struct Editor {
  Editor() {
    std::setlocale(LC_CTYPE, "");
    line = el_init("heddle", stdin, stdout, stderr);
    history(past, &event, H_SETSIZE, kHistorySize);
    history(past, &event, H_SETUNIQUE, 1);
    el_set(
        line, EL_PROMPT, +[](EditLine*) { return "(heddle) "; });
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_SIGNAL, 1);
    el_set(line, EL_HIST, history, past);
    el_source(line, nullptr);
  }

  EditLine* line;
  History* past = history_init();
  HistEvent event{};
};

}  // namespace

bool heddle_tool_edit_line(std::string& line) {
  static Editor editor;
  for (int count = 0;; std::putchar('\n')) {
    // Otherwise the terminal turns raw only after the prompt shows, and a Ctrl-D typed in between is lost.
    el_set(editor.line, EL_PREP_TERM, 1);
    if (const char* text = el_gets(editor.line, &count)) {
      line = text;
      if (count > 1) history(editor.past, &editor.event, H_ENTER, text);
      return true;
    }
    // Ctrl-C drops the line.
    if (count == 0 || errno != EINTR) return false;
  }
}
