$(function () {
  const params = new URLSearchParams(window.location.search);
  const term = params.get('q') || '';
  const club = params.get('club') || '';

  function book(lesson) {
    $.post('/api/bookings', { lessonId: lesson.id })
      .done(() => $('#status').text('You are booked on ' + lesson.title))
      .fail(() => {
        window.location.href = '/login?next=' + encodeURIComponent(window.location.pathname);
      });
  }

  function row(lesson) {
    const link = $('<a>').attr('href', '/lessons/' + Number(lesson.id)).text(lesson.title);
    const button = $('<button>').text('Book').on('click', () => book(lesson));
    return $('<li>').append(link, button);
  }

  function showEmpty(text) {
    $('#lessons').html('<li class="empty">Nothing matches <em>' + text + '</em></li>'); // flaw: 79
  }

  $('#q').val(term);
  $('#heading').text(club ? 'Lessons at ' + club : 'All lessons');

  $.getJSON('/api/lessons', { q: term, club }, function (lessons) {
    if (!lessons.length) return showEmpty(term);
    $('#status').html('<b>' + lessons.length + '</b> lessons');
    $('#lessons').empty().append(lessons.map(row));
  });
});
