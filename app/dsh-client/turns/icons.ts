export const ICONS = {
  retry: 'M21 12a9 9 0 1 1-2.9-6.6L21 8M21 3v5h-5',
  edit: 'M3.5 20.5l1-5L16 4a2.8 2.8 0 0 1 4 4L8.5 19.5zM13.5 20.5h7.5',
  continue: 'M6 3.5v17L20 12z',
  more: 'M7 10l5 5 5-5',
  previous: 'M14.5 6l-6 6 6 6',
  next: 'M9.5 6l6 6-6 6',
  compare: 'M12 4v16M6 4h12a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z',
  stopped: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM9.5 9.5h5v5h-5z',
  splitOff: 'M14 4h6v6M20 4l-9 9M18 14v3a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V9a3 3 0 0 1 3-3h3',
  keep: 'M4 12.5l5.5 5.5L20 6.5',
}
