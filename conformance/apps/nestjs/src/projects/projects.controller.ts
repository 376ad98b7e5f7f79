import { Controller, Delete, Get, Patch, Post, Put, UseGuards, Version } from '@nestjs/common';
import { CurrentUser, Public, Restricted, Role, Roles, RolesGuard, StaffGuard } from '@auth';
import type { User } from '@app/users/users.service';
import { ProjectsService } from './projects.service';

@Controller('projects')
export class ProjectsController {
  constructor(private readonly projects: ProjectsService) {}

  @Get()
  list() {
    return 'handler-ran';
  }

  @Public()
  @Version('2')
  @Get()
  search() {
    return 'handler-ran';
  }

  @Post()
  @Restricted(Role.Editor, Role.Admin)
  create() {
    return 'handler-ran';
  }

  @Put(':projectId')
  @UseGuards(RolesGuard)
  @Roles(Role.Editor)
  update() {
    return 'handler-ran';
  }

  // Nothing attaches the guard that reads these roles.
  @Delete(':projectId')
  @Roles(Role.Admin)
  remove() {
    return 'handler-ran';
  }

  @Post(':projectId/archive')
  archive(@CurrentUser() user: User) {
    return this.projects.archive(user);
  }
}

@Controller({ path: 'projects/:projectId/tasks', version: ['1', '2'] })
export class TasksController {
  @Get()
  @UseGuards(RolesGuard)
  list() {
    return 'handler-ran';
  }

  @Patch(':taskId')
  @UseGuards(StaffGuard)
  update() {
    return 'handler-ran';
  }
}
